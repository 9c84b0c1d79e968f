"""The new page for each old URL."""

import json
import random
import re
from pathlib import Path

import pytest
from sites import Reply, links, page, redirect

import sitegraph
from sitegraph import Sitemap

SITE = "https://site.example"


def site(paths, origin=SITE, **facts):
    return Sitemap.from_links({f"{origin}/": list(paths)}, titles=paths if isinstance(paths, dict) else None, **facts)


def path(url):
    return url and "/" + url.split("/", 3)[3]


def guesses(old, new, **options):
    """A guess that is not confident ends in a question mark."""
    rows = sitegraph.redirects(old, new, **options)
    return {path(row.old): row.new and path(row.new) + ("" if row.confident else "?") for row in rows}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/About_Us.html", "/about-us/"),
        ("/2019/05/first-frost-of-autumn/", "/blog/first-frost-of-autumn/"),
        ("/index.php?title=Crop_Rotation", "/crop-rotation"),
        ("/docs/config", "/docs/configuration"),
        ("/menu/cr%C3%A8me-br%C3%BBl%C3%A9e", "/menu/creme-brulee"),
        ("/index.php", "/"),
        ("/shop/phone-case-14", "/shop/phone-case-15?"),
        ("/c/faq", "/a/faq?"),
        ("/zebra", None),
    ],
)
def test_the_best_guess(old, new):
    live = "/about-us/ /blog/first-frost-of-autumn/ /crop-rotation /docs/configuration /menu/creme-brulee /a/faq /b/faq"
    assert guesses([old], site([*live.split(), "/shop/phone-case-15"])) == {old: new}


def test_a_folders_move_decides_between_namesakes():
    new = site(["/trees/ash", "/trees/elm", "/trees/index-of-names", "/trees/care", "/roses/care"])
    assert guesses(["/wood/care"], new)["/wood/care"].endswith("?")
    assert guesses(["/wood/ash", "/wood/elm", "/wood/care"], new)["/wood/care"] == "/trees/care"


def test_a_shops_serial_numbers_are_no_part_of_its_names():
    names = ["olio", "soumission", "sharp-objects", "set-me-free"]
    moves = {f"/catalogue/{name}_{900 + n}/index.html": f"/products/{name}" for n, name in enumerate(names)}
    assert guesses(moves, site(list(moves.values()))) == moves


def test_another_language_is_not_where_a_page_went():
    both = [f"{language}/{name}" for language in ("/en", "/de") for name in ("news", "team", "jobs")]
    assert guesses([*both, "/en/pricing"], site([*both, "/de/pricing"])) == {"/en/pricing": "/de/pricing?"}


def test_a_translation_deeper_in_the_site_is_not_where_a_page_went():
    both = [f"{folder}/{name}" for folder in ("/docs", "/lang/de/docs") for name in ("news", "team", "jobs")]
    new = site([*both, "/lang/de/docs/price-list", "/shop/price-list"])
    assert guesses(["/docs/price-list"], new)["/docs/price-list"].startswith("/shop/")


def test_words_that_many_pages_lost_count_for_little():
    moves = {f"/all-about-growing-{name}": f"/crops/{name}" for name in ("runner-beans", "sweet-corn", "red-kale")}
    moves |= {"/all-about-growing-figs": "/crops/figs", "/all-about-growing-wild-rocket": "/crops/wild-rocket"}
    assert guesses(moves, site([*moves.values(), "/news/growing-pains"])) == moves


def test_a_folder_that_others_moved_to_decides_between_namesakes():
    old = ["/a/ash-tree", "/b/elm-tree", "/c/oak-tree", "/d/pruning"]
    new = [f"/trees/{path[3:]}" for path in old] + [f"/roses/{name}" for name in ("pruning", "red", "pink", "wild")]
    assert guesses(old, site(new))["/d/pruning"].startswith("/trees/")


def test_a_page_named_by_a_number_is_found_by_its_title():
    new = site({"/n/17": "Sowing runner beans", "/n/sowing-broad-beans": "Sowing broad beans"})
    assert guesses(["/sowing-runner-beans"], new) == {"/sowing-runner-beans": "/n/17"}


def test_an_archive_and_its_later_pages_move_together():
    old = site(["/tag/frost/", "/tag/frost/page/2/", "/tag/frost/page/3/"])
    assert guesses(old, site(["/news/tag/frost/", "/news/tag/frost/page/2/"])) == {
        "/tag/frost/": "/news/tag/frost/",
        "/tag/frost/page/2/": "/news/tag/frost/page/2/",
        "/tag/frost/page/3/": "/news/tag/frost/",
    }


def test_a_dropped_page_does_not_take_its_lookalikes_place(folder):
    text = " ".join(f"w{n}" for n in range(80))
    ours = {"index.html": links("ant.html", "bee.html"), "ant.html": page(f"<p>{text} a</p>", title="Ant")}
    old = folder(ours | {"bee.html": page(f"<p>{text} b</p>", title="Bee")}, "old")
    new = folder({"index.html": links("cow.html"), "cow.html": ours["ant.html"]}, "new")
    found = guesses(sitegraph.crawl(old, save="old.db"), sitegraph.crawl(new, save="new.db"))
    assert found == {"/ant.html": "/cow.html", "/bee.html": "/cow.html?"}


def test_titles_match_unless_every_page_has_the_same():
    new = site({"/frost": "First frost | New", "/soil": "Clay soil | New", "/x": "Tools | New"})
    old = site({"/?p=1": "First frost - Old", "/?p=2": "Clay soil - Old", "/?p=3": "Bees - Old"})
    assert guesses(old, new) == {"/?p=1": "/frost", "/?p=2": "/soil", "/?p=3": None}
    assert guesses(site({"/a": "Acme", "/b": "Acme"}), site({"/c": "Acme"})) == {"/a": None, "/b": None}


def test_text_matches_where_names_and_titles_do_not(folder):
    def built(name, pages):
        texts = {
            f"{each}.html": " ".join(f"w{n}" for n in random.Random(seed).sample(range(999), 80))
            for each, seed in pages.items()
        }
        files = {file: page(f"<p>{text} {name}</p>", title=file) for file, text in texts.items()}
        return sitegraph.crawl(folder({"index.html": links(*files), **files}, name), save=f"{name}.db")

    rows = sitegraph.redirects(built("old", {"ant": 1, "bee": 2}), built("new", {"cow": 2, "dog": 1, "eel": 3}))
    assert [(path(row.new), row.confident, row.reason[:12]) for row in rows] == [
        ("/dog.html", True, "similar text"),
        ("/cow.html", True, "similar text"),
    ]


def test_only_what_has_gone_goes_and_only_to_indexable_content(serve):
    noindex = '<meta name="robots" content="noindex">'
    routes = {"/n/secret-plan": page(head=noindex), "/kept": page(), "/sent": redirect("/kept"), "/n/busy-bee": page()}
    url = serve({"/": links(*routes, "/busy-bee"), "/busy-bee": Reply(status=403), **routes})
    old = ["/secret-plan", "/kept", "/kept?colour=red", "/sent", "/busy-bee", "/logo.png"]
    assert guesses(old, sitegraph.crawl(url)) == {"/secret-plan": None, "/busy-bee": "/n/busy-bee?"}


def test_an_incomplete_crawl_cannot_say_that_a_url_has_gone(serve):
    url = serve({"/": links("/n/crop-rotation"), "/n/crop-rotation": links("/deep"), "/deep": links("/crop-rotation")})
    assert guesses(["/crop-rotation"], sitegraph.crawl(url, depth=1)) == {"/crop-rotation": "/n/crop-rotation?"}


def test_a_staging_copy_that_is_all_noindex_still_has_targets(serve):
    noindex = '<meta name="robots" content="noindex">'
    url = serve({"/": links("/n/crop-rotation", head=noindex), "/n/crop-rotation": page(head=noindex)})
    assert guesses([f"{SITE}/crop-rotation"], sitegraph.crawl(url)) == {"/crop-rotation": "/n/crop-rotation"}


def test_the_old_sites_own_redirects_skip_a_hop():
    old = Sitemap.from_links({f"{SITE}/": ["/r"], "/r": ["/crop-rotation"]}, statuses={"/r": 301})
    assert guesses(old, site(["/n/crop-rotation"])) == dict.fromkeys(["/crop-rotation", "/r"], "/n/crop-rotation")


def test_two_hosts():
    old, new = site(["/kept", "/a.html"], "http://old.example"), site(["/kept", "/a/"], "https://staging.example")
    assert guesses(old, new) == {"/a.html": "/a/"}
    assert b"example" not in sitegraph.redirects(old, new).render("apache")
    assert [row.new for row in sitegraph.redirects(old, new, to=SITE)] == [f"{SITE}/", f"{SITE}/a/", f"{SITE}/kept"]


@pytest.fixture
def saved():
    site(["/guides/crop-rotation", "/guides/clay-soil", "/kept"]).save("new.db")
    rows = "".join(
        f"https://old.example/{name},{n}\n" for n, name in enumerate(["crop-rotation", "zebra", "clay-soil"])
    )
    Path("old.csv").write_text(f"Page,Clicks\n{rows}")


def test_from_a_list_through_review_to_rules(cli, saved):
    rows = json.loads(cli("redirects", "old.csv", "new.db", "--json", "--csv", "map.csv").out)["redirects"]
    assert [(row["old"], row["new"], row["confident"], row["visits"]) for row in rows] == [
        ("https://old.example/clay-soil", f"{SITE}/guides/clay-soil", True, 2),
        ("https://old.example/zebra", None, False, 1),
        ("https://old.example/crop-rotation", f"{SITE}/guides/crop-rotation", True, 0),
    ]
    text = (
        Path("map.csv").read_text("utf-8-sig").replace("zebra,,no", "zebra, /kept ,Yes").replace("soil,yes", "soil,NO")
    )
    Path("map.csv").write_text(f"Checked by Ann\n\n{text.replace(',', ';')};;\n", "utf-16")
    assert "as reviewed" in cli("redirects", "map.csv", "new.db", "--netlify").out
    assert Path("_redirects").read_text().splitlines()[1:] == [
        "/zebra /kept 301",
        "/crop-rotation /guides/crop-rotation 301",
    ]


def test_a_review_makes_no_chain_or_loop_and_hides_no_page():
    Path("map.csv").write_text("Old URL,New URL\n/a,/b\n/b,/r\n/c,/d\n/d,/c\n/kept,/end\n/e,/typo\n/f,/kept\n")
    new = Sitemap.from_links({f"{SITE}/": ["/kept", "/r"], "/r": ["/end"]}, statuses={"/r": 301})
    assert " ".join(guesses("map.csv", new).values()) == "/end /end /d? /c? /typo? /kept /end?"
    assert "Refused 4 rows" in sitegraph.redirects("map.csv", new).summary()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("old,new,confident\n/a,/kept,maybe", 'Row 2 of in.csv: "maybe" is in the column confident'),
        ("old,new\n/a,ask Ann", 'Row 2 of in.csv: "ask Ann" is no URL'),
        ("old,new\n/a,/kept\n/a,/", "Row 3 of in.csv sends"),
        ("no URLs here", "in.csv: 0 URLs"),
    ],
)
def test_a_bad_file_gets_one_line(cli, saved, text, error):
    Path("in.csv").write_text(text)
    assert error in cli("redirects", "in.csv", "new.db").error


def test_no_file_of_the_users_is_replaced(cli, saved):
    assert "an input" in cli("redirects", "old.csv", "new.db", "--csv", "old.csv").error
    assert "taken by --netlify" in cli("redirects", "old.csv", "new.db", "--netlify", "--cloudflare").error
    assert [cli("redirects", "old.csv", "new.db", "--netlify").status for _ in range(2)] == [0, 0]
    with Path("_redirects").open("a") as file:
        file.write("/mine /kept 301\n")
    assert "would be replaced" in cli("redirects", "old.csv", "new.db", "--netlify").error
    with pytest.raises(sitegraph.SitegraphError, match="is an input"):
        sitegraph.redirects("old.csv", "new.db").write("old.csv")


def test_diff_sees_a_page_that_changed_its_title_as_it_moved():
    old = site({"/blog/crop-rotation": "Rotation"})
    new = Sitemap.from_links({f"{SITE}/": ["/guides/crop-rotation"]}, titles={"/guides/crop-rotation": "Crops"})
    assert [path(change.new) for change in old.diff(new).moved] == ["/guides/crop-rotation"]


def test_rules_that_are_in_place_are_written_again(serve):
    moved = {"/x.html": redirect("/x"), "/b": redirect("/x"), "/y": redirect("/y/")}
    url = serve({"/": links("/x", "/y/"), "/x": page(), "/y/": page(), **moved})
    Path("map.csv").write_text("old,new\n/x.html,/x\n/b,/y/\n/y,/x\n")
    rows = sitegraph.redirects("map.csv", sitegraph.crawl(url, urls="map.csv"))
    assert re.findall(r"l(/\S+)\" \"([^$]+)", rows.render("nginx").decode()) == [("/b", "/y/"), ("/x.html", "/x")]
