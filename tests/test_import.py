"""Other crawlers' exports become crawls that claim no more than the files do."""

import csv
import gzip
import io
import json
import random
from pathlib import Path

import pandas as pd
import pytest
from sites import links, page

import sitegraph
from sitegraph import SitegraphError, import_crawl

SITE = "https://shop.example"
# Type, source, destination, anchor text, status.
LINKS = [
    ("Hyperlink", "/a", "/", "Home", 200),
    ("Hyperlink", "/b", "/", "Home", 200),
    ("Hyperlink", "/", "/a", "Äpfel, rot", 200),
    ("Hyperlink", "/", "/a", "More", 200),
    ("Hyperlink", "/a", "/old", "Beans", 301),
    ("HTTP Redirect", "/old", "/b", "", 200),
    ("Hyperlink", "/a", "/gone", "Gone", 404),
    ("Image", "/a", "/photo", "", 200),
]
# Address, status, title, robots, crawl depth.
PAGES = [("/", 200, "Shop", "", 0), ("/a", 200, "", "", 1), ("/b", 200, "Beans", "noindex, follow", 2)]


def table(name, rows, **format):
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL, **format).writerows(rows)
    Path(name).write_text(text.getvalue(), encoding="utf-8-sig")
    return name


def inlinks(rows=LINKS, name="all_inlinks.csv", above=(), **format):
    header = ["Type", "Source", "Destination", "Size (Bytes)", "Alt Text", "Anchor", "Status Code", "Status", "Target"]
    cells = [[kind, SITE + a, SITE + b, 9, "", text, status, "OK", "_blank"] for kind, a, b, text, status in rows]
    return table(name, [*above, header, *cells], **format)


def internal(rows=PAGES):
    header = ["Address", "Content Type", "Status Code", "Title 1", "Title 1 Length", "Meta Robots 1", "Crawl Depth"]
    cells = [[SITE + path, "text/html; charset=UTF-8", status, title, 4, *rest] for path, status, title, *rest in rows]
    return table("internal_all.csv", [header, *cells])


def found(site):
    return {(finding.check, finding.url.removeprefix(SITE)) for finding in site.audit().findings}


def depths(site):
    return {url.removeprefix(SITE): depth for url, depth in site.audit().depths.items()}


def test_links_and_pages_add_up(cli):
    run = cli("import", inlinks(), internal(), "--save", "shop.db", "--html", "--svg")
    assert "Complete" not in run.out
    assert "The files say nothing of descriptions, headings, canonical links, orphans, #fragments" in run.out
    site = sitegraph.load("shop.db")
    assert depths(site) == {"/": 0, "/a": 1, "/b": 2}
    assert found(site) == {("broken-link", "/gone"), ("redirected-link", "/old"), ("missing-title", "/a")}
    assert [link.text for link in site.pages["/"].links] == ["Äpfel, rot", "More"]
    assert [site.pages[path].indexable for path in ("/a", "/b")] == [True, False]
    assert "broken-anchor" not in site.audit().passed
    assert "imported" in cli("crawl", "--resume", "shop.db").error


def test_every_way_of_saving_gives_the_same_crawl():
    old = [({"Hyperlink": "HREF", "Image": "IMG"}.get(kind, kind), *rest) for kind, *rest in LINKS]
    Path("packed").write_bytes(gzip.compress(Path(inlinks()).read_bytes()))
    Path("wide.txt").write_text(Path(inlinks(name="tabs", delimiter="\t")).read_text("utf-8-sig"), encoding="utf-16")
    files = [inlinks(old, "old.csv", [["All Inlinks"], []], delimiter=";"), "packed", "wide.txt"]
    wanted = import_crawl("all_inlinks.csv").render("csv")
    for given in (*files, pd.read_csv("all_inlinks.csv")):
        assert import_crawl(given).render("csv") == wanted
    assert len(import_crawl("all_inlinks.csv", "old.csv").pages["/"].links) == 2


def test_a_plain_table_says_nothing_of_what_it_lacks():
    Path("links.csv").write_text("/a,/\n/,/a\n/,/leaf\n/lost,/\n")
    site = import_crawl("links.csv", start=SITE)
    assert depths(site) == {"/": 0, "/a": 1, "/leaf": 1}
    assert found(site) == {("not-reached", "/lost")}
    assert (site.complete, site.audit().passed, site.pages["/a"].indexable) == (False, [], None)
    assert "broken" not in site.summary()


def test_pages_without_links_are_no_orphans():
    site = import_crawl(internal())
    assert (len(site), found(site), site.complete) == (3, set(), False)
    assert b"Beans" in site.render("svg")


def test_an_orphan_needs_the_other_crawlers_word():
    rows = [*LINKS, ("Hyperlink", "/lost", "/", "Home", 200)]
    for depth, check in ("", "orphan-page"), (2, "not-reached"):
        site = import_crawl(inlinks(rows), internal([*PAGES, ("/lost", 200, "Lost", "", depth)]))
        assert {name for name, path in found(site) if path == "/lost"} == {check}


def test_no_part_of_an_export_gives_a_finding_that_the_whole_lacks():
    whole, chance = found(import_crawl(inlinks(), internal())), random.Random(1)
    for _ in range(12):
        part = import_crawl(inlinks(chance.sample(LINKS, chance.randrange(1, len(LINKS)))), internal())
        assert {check for check, _ in found(part) - whole} <= {"not-reached", "unverified-link"}


def test_a_tracking_parameter_makes_no_redirect_loop():
    tracked = [("Hyperlink", "/b", "/a?utm_source=x", "", 301), ("HTTP Redirect", "/a?utm_source=x", "/a", "", 200)]
    assert import_crawl(inlinks([*tracked, *LINKS])).pages["/a"].status == 200


def test_advertools():
    def row(path, *hrefs, **more):
        lists = {"links_url": "@@".join(SITE + href for href in hrefs), "links_text": "@@".join(hrefs)}
        return {"url": SITE + path, "status": 200, "title": f"{path}@@An icon", **(lists if hrefs else {}), **more}

    rows = [
        row("/", "/old#top", "/gone", "/slow", "/unseen", "/end"),
        row("/new", "/", redirect_urls=f"{SITE}/old", redirect_reasons=301.0),
        row("/gone", "/never", status=404),
        row("/end", h1=float("nan")),
        {"url": f"{SITE}/slow", "errors": "<twisted.python.failure.Failure TimeoutError>"},
    ]
    Path("crawl.jl").write_text("".join(json.dumps(each) + "\n" for each in rows))
    for site in import_crawl("crawl.jl"), import_crawl(pd.read_json("crawl.jl", lines=True)):
        assert found(site) == {
            *(("broken-link", "/gone"), ("unverified-link", "/slow")),
            *(("redirected-link", "/old"), ("dead-end", "/end")),
        }
        assert (site.pages["/new"].title, site.skipped) == ("/new", {f"{SITE}/unseen": "import"})


def test_two_imports_diff():
    more = [("Hyperlink", "/", "/c", "", 200), ("Hyperlink", "/c", "/", "", 200)]
    assert import_crawl(inlinks()).diff(import_crawl(inlinks([*LINKS, *more]))).added == [f"{SITE}/c"]


def test_an_import_fixes_nothing_that_it_cannot_see(serve):
    url = serve({"/": links("/a#nowhere", "/gone"), "/a": page(title="")})
    Path("links.csv").write_text(f"From,To\n{url},{url}a\n{url},{url}gone\n")
    changes = json.loads(sitegraph.crawl(url).diff(import_crawl("links.csv")).to_json())
    assert changes["fixed_findings"] == changes["fact_changes"] == []


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "holds no links"), (b"Page,Clicks\n/a,3\n", "holds no links"), (b'{"url": "/", "sta', "damaged")],
)
def test_a_useless_file_is_refused(content, words):
    Path("file").write_bytes(content)
    with pytest.raises(SitegraphError, match=words):
        import_crawl("file")
