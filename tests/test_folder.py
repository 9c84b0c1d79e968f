from pathlib import Path

import pytest
from sites import faults, links, page, urlset

import sitegraph

BASE = "https://example.com/docs/"
SAMPLE = Path(__file__).parents[1] / "samples" / "site"


def short(urls):
    return sorted(url.removeprefix(BASE) for url in urls)


def test_the_sample_site_shows_its_planted_faults_and_no_others():
    site = sitegraph.crawl(SAMPLE)
    assert [(f.check, f.url.removeprefix("https://lowmeadow.example")) for f in faults(site)] == [
        ("broken-link", "/shop/Delivery.html"),
        ("broken-link", "/images/compost-bays.svg"),
        ("broken-link", "/shop/borlotti-bean.html"),
        ("broken-link", "/shop/gift-cards.html"),
        ("broken-anchor", "/guides/sowing-calendar.html#winter"),
        ("orphan-page", "/seed-swap/"),
        ("orphan-page", "/seed-swap/rules.html"),
        ("orphan-page", "/spring-offer.html"),
    ]


def test_a_folder_answers_as_a_static_host(folder):
    hrefs = ["about", "about.html?x=1", "guide", "/docs/guide/index.html", "a b é.html", "About.html", "empty/"]
    files = {"about.html": page(), "guide/index.html": links("../clean"), "clean.html": page(), "empty/a.txt": ""}
    site = sitegraph.crawl(folder({"index.html": links(*hrefs), "a b é.html": page(), **files}), base_url=BASE)
    assert short(site) == ["", "a%20b%20%C3%A9.html", "about", "clean", "guide/"]
    assert short(f.url for f in faults(site)) == ["About.html", "empty/"]


def test_every_html_file_is_known_so_orphans_are_certain(folder):
    files = {"index.html": page(), "old/index.html": page(), "50% #1?.html": page(), ".git/a.html": page()}
    audit = sitegraph.crawl(folder({**files, "robots.txt": "User-agent: *\nDisallow: /"}), base_url=BASE).audit()
    assert short(audit.orphans) == ["50%25%20%231%3F.html", "old/"]


def test_links_outside_the_base_are_not_judged_or_requested(folder, serve):
    url = serve({})
    site = sitegraph.crawl(folder({"index.html": links("/blog/", "../up", url + "a")}), base_url=url + "docs")
    assert (faults(site), url.paths) == ([], [])
    assert set(site.skipped.values()) == {"external"}


def test_the_sites_other_spellings_are_answered_too(folder):
    site = sitegraph.crawl(
        folder({"index.html": links("http://www.example.com/docs/a"), "a.html": page()}), base_url=BASE
    )
    assert (short(site), faults(site)) == (["", "a"], [])


def test_nothing_leads_out_of_the_folder(folder, tmp_path):
    (tmp_path / "secret.html").write_text(page(title="Secret"))
    (tmp_path / "lib.js").write_text("")
    hrefs = ["../secret.html", "%2e%2e/secret.html", "..%2Fsecret.html", "a%00", "linked.html", "lib.js"]
    root = folder({"index.html": links(*hrefs)})
    (root / "linked.html").symlink_to(tmp_path / "secret.html")
    (root / "lib.js").symlink_to(tmp_path / "lib.js")
    site = sitegraph.crawl(root)
    assert len(site) == 1
    assert b"Secret" not in site.render("json")
    assert site.pages[site.start + "linked.html"].state == "unverified"
    assert site.pages[site.start + "lib.js"].state == "ok"


@pytest.mark.parametrize(
    "files",
    [
        {"index.html": page(head=f'<link rel="canonical" href="{BASE}index.html">')},
        {"index.html": page(head=f'<link rel="canonical" href="{BASE[:-1]}">')},
        {"a/index.html": page(head=f'<link rel="canonical" href="{BASE}a/">')},
        {"a/index.html": page(), "sitemap.xml": urlset(BASE, BASE + "a/").body},
    ],
)
def test_the_base_url_is_found_in_the_folder(folder, files):
    assert sitegraph.crawl(folder({"index.html": page(), **files})).start == BASE


def test_a_file_can_be_the_start_page(folder):
    root = folder({"home.html": links("a.html"), "a.html": page()})
    assert short(sitegraph.crawl(root / "home.html", base_url=BASE)) == ["a.html", "home.html"]


def test_a_page_linked_through_a_symbolic_link_is_no_orphan(folder):
    root = folder({"index.html": links("latest/"), "v2/index.html": page()})
    (root / "latest").symlink_to("v2")
    assert faults(sitegraph.crawl(root)) == []
