"""A crawl keeps its pages, so that text, markup and fields can be asked of it later."""

import json
import pickle
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sites import Reply, links, page

import sitegraph
from sitegraph import parallel
from sitegraph.errors import OptionError, StoreError
from sitegraph.graph import details
from sitegraph.model.kept_pages import KeptPage, compressed, decompressed
from sitegraph.store import bodies

TEMPLATE = "<footer>" + " ".join(f"word{n}" for n in range(400)) + "</footer>"
DETAILS = ["--markup", "--field", "price=.price", "--extract-text", "text.jsonl", "--json", "out.json"]


def shop(price="9"):
    def tagged(body):
        return lambda request: (
            Reply(status=304) if request.headers["If-None-Match"] == price else Reply(body, headers={"ETag": price})
        )

    pages = {
        "/": links("/a", "/b", title="Shop", extra=TEMPLATE),
        "/a": page(f"<p>Café</p><p class=price>{price}</p></span>" + TEMPLATE, title="A"),
        "/b": page("<p>Bees</p>" + TEMPLATE, title="B"),
    }
    return {path: tagged(body) for path, body in pages.items()}


def own_text(site):
    return [site.pages[path].blocks(skip_repeated=True) for path in ("/a", "/b")]


TEXT = [["Café", "9"], ["Bees"]]


def written():
    report = json.loads(Path("out.json").read_text())
    return report["pages"], report["findings"], Path("text.jsonl").read_text()


@pytest.mark.parametrize("in_workers", [False, True])
def test_a_saved_crawl_gives_what_a_crawl_that_asked_does(serve, cli, monkeypatch, in_workers):
    if in_workers:
        monkeypatch.setattr(parallel, "_WORTH_WORKERS", 0)
        monkeypatch.setattr(parallel, "_BATCH", 1)
    url = serve(shop())
    cli("crawl", url, "--no-save", *DETAILS)
    asked = written()
    assert "markup-error" in {finding["check"] for finding in asked[1]}
    cli("crawl", url, "--save", "a.db")
    requests, saved = len(url.requests), Path("a.db").read_bytes()
    assert cli("report", "a.db", *DETAILS).status == 0
    assert (written(), len(url.requests), Path("a.db").read_bytes()) == (asked, requests, saved)


def test_the_summary_and_pictures_read_no_page_again(serve, cli, monkeypatch):
    monkeypatch.setattr(details, "_read", None)
    assert cli("crawl", serve(shop()), "--svg", "--text", "--fail-on", "error").status == 0
    assert cli("report", "--outline").status == cli("explain", "/a").status == 0


@pytest.mark.parametrize("flags", [["--markup"], ["--field", "a=b"], ["--extract-text", "-"]])
def test_a_crawl_without_pages_says_so(serve, cli, flags):
    cli("crawl", serve(shop()), "--no-keep-pages")
    assert "did not keep its pages" in cli("report", *flags).error
    assert sitegraph.load().audit().not_checked == ["near-duplicate"]


def test_pages_survive_resuming_refreshing_and_saving(serve):
    url = serve(shop())
    sitegraph.crawl(url, save="a.db", max_pages=2)
    resumed = sitegraph.crawl(resume="a.db", max_pages=9, field="price=.price")
    assert (own_text(resumed), resumed.pages["/a"].fields) == (TEXT, {"price": "9"})
    sitegraph.load("a.db").save("b.db")
    for _ in range(2):
        assert sitegraph.crawl(refresh="b.db", save="b.db", overwrite=True).stats.unchanged >= 2
    Path("a.db").unlink()
    assert own_text(sitegraph.load("b.db")) == TEXT


def test_a_refresh_downloads_the_pages_that_were_not_kept(serve):
    sitegraph.crawl(serve(shop()), save="a.db", keep_pages=False)
    assert own_text(sitegraph.crawl(refresh="a.db", keep_pages=True)) == TEXT


def test_an_unsaved_crawl_keeps_its_pages_on_disk(serve, monkeypatch):
    monkeypatch.setattr(bodies, "_MOST_IN_MEMORY", 0)
    site = sitegraph.crawl(serve(shop()))
    site.save("a.db")
    assert not site._crawl.kept._waiting
    assert own_text(pickle.loads(pickle.dumps(site))) == own_text(sitegraph.load("a.db")) == own_text(site) == TEXT


def test_a_loaded_crawl_outlives_the_overwriting_of_its_file(serve):
    sitegraph.crawl(serve(shop()), save="a.db")
    old = sitegraph.load("a.db")
    new = sitegraph.crawl(serve(shop("5")), save="a.db", overwrite=True)
    old.save("a.db", overwrite=True)
    assert (own_text(old), own_text(sitegraph.load("a.db")), own_text(new)[0]) == (TEXT, TEXT, ["Café", "5"])


@pytest.mark.parametrize("spoil", [Path.unlink, Path("b.db").replace, lambda file: file.write_text("notes")])
def test_a_file_that_another_program_replaced_gives_one_line(serve, spoil):
    site = sitegraph.crawl(serve(shop()), save="a.db")
    sitegraph.crawl(serve(shop("5")), save="b.db")
    spoil(Path("a.db"))
    assert site.summary()
    with pytest.raises(StoreError, match="gone, replaced"):
        own_text(site)


def test_a_signed_in_crawl_keeps_pages_only_if_asked_and_without_credentials(serve):
    def echo(request):
        said = f"hunter2 {request.headers['Authorization']} {request.headers['Cookie']} renewed-session"
        return Reply(page(f"<p>Mine {said}" + TEMPLATE), headers={"Set-Cookie": "new=renewed-session"})

    url, credentials = serve({"/": echo}), {"auth": "me:hunter2", "cookie": "id=given-session"}
    with pytest.raises(OptionError, match="did not keep"):
        _ = sitegraph.crawl(url, **credentials).pages["/"].text
    sitegraph.crawl(url, save="a.db", keep_pages=True, **credentials)
    with closing(sqlite3.connect("a.db")) as file:
        (dictionary,), (body,) = file.execute("SELECT body FROM bodies ORDER BY id")
    for kept in (dictionary, decompressed(body, dictionary).body):
        assert b"Mine" in kept
        assert not any(secret in kept for secret in (b"hunter2", b"bWU6aHVudGVyMg", b"-session"))


def test_a_page_that_opens_like_a_trained_dictionary_is_kept():
    page = KeptPage(b"\x37\xa4\x30\xec" + b"<p>Radish" * 300, "text/html", "")
    assert decompressed(compressed(page, page.body), page.body) == page


def test_a_page_that_was_cut_short_has_no_count_of_words(serve):
    url = serve({"/": links("/long", "/short"), "/long": page("word " * 2000), "/short": page("two words")})
    sitegraph.crawl(url, max_size="5kB").write("out.json")
    words = {each["url"]: each["words"] for each in json.loads(Path("out.json").read_text())["pages"]}
    assert (words[url + "long"], words[url + "short"]) == (None, 2)
