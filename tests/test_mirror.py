import gzip
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import quote, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from processes import wait_until
from sites import Reply, links, page, redirect, text, urlset

import sitegraph
from sitegraph import SitegraphError
from sitegraph.mirroring.names import choose_names
from sitegraph.urls import Scope, canonical

BINARY = bytes(range(256)) * 100
PNG = text(BINARY, "image/png")


def files_in(folder="copy"):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and ".sitegraph-mirror" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def hrefs_in(name):
    return re.findall(r'href="([^"]*)"', Path("copy", name).read_text())


def versioned(body, type="text/html"):
    tag = f'"{hash(body)}"'
    return lambda r: Reply(status=304) if r.headers["If-None-Match"] == tag else Reply(body, 200, type, {"ETag": tag})


def test_a_copy_has_the_graph_of_the_site(serve, http):
    routes = {"/": links("/a", "/b/", "/old", "/list.php?n=1"), "/a": links("b/c.html", "/index.html")}
    routes |= {"/b/": links("../a", "c.html"), "/b/c.html": links("{site}/"), "/old": redirect("/b/c.html")}
    url = serve(routes | {"/list.php?n=1": links("?n=2"), "/list.php?n=2": page(), "/index.html": routes["/"]})
    copy = sitegraph.mirror(url, "copy", http=http)
    assert {"a.html", "b/c.html", "b/index.html", "index.html", "list.php@n=2.html"} < set(files_in())
    on_disk = sitegraph.crawl("copy")
    edges = {tuple(Path("copy", u.removeprefix(on_disk.start) or "index.html") for u in e) for e in on_disk.graph.edges}
    assert edges == {(copy.files[a], copy.files[b]) for a, b in copy.site.graph.edges}
    assert (copy.pages, copy.other_files, copy.start) == (6, 0, Path("copy/index.html"))


@pytest.mark.parametrize(
    ("served", "saved"),
    [
        ("<A  HREF='/d/a'\r\n id=x>&copy\r\n<a href=a#b>", '<A  href="a.html"\r\n id=x>&copy\r\n<a href="a.html#b">'),
        ("<a href='#x'><a href=''><a href=mailto:a@b><img src='./i.png'><img src='data:,'><!-- <a href=a> -->", None),
        ("<a href=/d/>", '<a href="index.html">'),
        ("<a href=old#x><a href=part#x>", '<a href="a.html#x"><a href="a.html#p">'),
        ("<a href='gone?a&amp;b#c'><a href=/out>", '<a href="{site}/d/gone?a&amp;b#c"><a href="{site}/out">'),
        ("<script src=//cdn.example/s.js integrity=x>", '<script src="http://cdn.example/s.js" integrity=x>'),
        ("<link rel=stylesheet href=/s?v=1 integrity=x crossorigin>", '<link rel=stylesheet href="../s@v=1.css"  >'),
        (
            "<link rel=canonical href=a><link rel=next href=a>",
            '<link rel=canonical href="{site}/d/a"><link rel=next href="a.html">',
        ),
        ("<base href=/ target=x><img src=d/i.png><a href=#f>", '<base  target=x><img src="i.png"><a href="{site}/#f">'),
        ("<img srcset='/d/i.png 1x, no.png 2x'>", '<img srcset="i.png 1x, {site}/d/no.png 2x">'),
        ("<p style='a:url(\"/d/i.png\");b:url(#c)'>", '<p style="a:url(&quot;i.png&quot;);b:url(#c)">'),
        (
            "<style>@import '/s?v=1';\r\na>b{c:url(/d/i.png)}</style>",
            "<style>@import '../s@v=1.css';\r\na>b{c:url(i.png)}</style>",
        ),
        ("<noscript><img src=/d/i.png></noscript>", '<noscript><img src="i.png"></noscript>'),
        ("<svg viewBox=1><image xlink:href='/d/i.png'/></svg>", '<svg viewBox=1><image xlink:href="i.png"/></svg>'),
        ("<b><a href=/d/a><p></b>x</a>", '<b><a href="a.html"><p></b>x</a>'),
        (
            "<a href=old><meta http-equiv=Refresh content='9;url=gone'>",
            '<a href="a.html"><meta http-equiv=Refresh content="9;url={site}/d/gone">',
        ),
        (
            "<form action=a></form><form action=a method=POST>",
            '<form action="a.html"></form><form action="{site}/d/a" method=POST>',
        ),
    ],
)
def test_only_the_links_change(serve, served, saved):
    routes = {
        "/d/": links("p", "a"),
        "/d/p": text(served, "text/html"),
        "/d/a": page(),
        "/out": page(),
        "/d/i.png": PNG,
    }
    routes |= {"/d/old": redirect("a"), "/d/part": redirect("old#p"), "/s?v=1": text("", "text/css")}
    url = serve(routes)
    sitegraph.mirror(url + "d/", "copy")
    assert files_in()["d/p.html"].decode() == (saved or served).replace("{site}", url[:-1])


def test_stylesheets_and_assets_outside_the_start_folder(serve):
    routes = {
        "/d/": page(head="<link rel=stylesheet href=/css/a.css>"),
        "/css/b": text("i{a:url(/no.png)}", "text/css"),
    }
    url = serve(routes | {"/css/a.css": text('@import "b"; b{a:url(/f%201.png?#x)}', "text/css")})
    url.routes["/f%201.png?"] = PNG
    sitegraph.mirror(url + "d/", "copy")
    files = files_in()
    assert files["css/a.css"] == b'@import "b.css"; b{a:url(../f%201.png#x)}'
    assert (files["css/b.css"], files["f 1.png"]) == (f"i{{a:url({url}no.png)}}".encode(), BINARY)


@pytest.mark.parametrize(
    ("codec", "header", "head", "added"),
    [
        ("koi8-r", "; charset=koi8-r", "", '<meta charset="koi8-r"/>'),
        ("utf-8", "; charset=utf-8", "<meta charset=latin1>", '<meta charset="utf-8"/>'),
        ("utf-8", "; charset=utf-8", "<meta charset=UTF8>", ""),
        ("shift_jis", "", "<meta charset=shift_jis>", ""),
        ("utf-8-sig", "; charset=koi8-r", "", ""),
        ("utf-16", "", "", ""),
    ],
)
def test_a_page_keeps_its_encoding(serve, codec, header, head, added):
    def written(meta, href):
        return f'<!doctype html><html lang=ru><head>{meta}{head}<p>Да\r\n<a href="{href}">Да</a>'.encode(codec)

    url = serve({"/": text(written("", "/Д"), "text/html" + header), "/%D0%94": page()})
    sitegraph.mirror(url, "copy")
    assert files_in()["index.html"] == written(added, "%D0%94.html")
    assert "Д.html" in files_in()


def test_a_plain_page_hands_its_encoding_on_to_its_scripts(serve):
    sitegraph.mirror(serve({"/": "<script src=s.js></script>", "/s.js": text("'é'", "text/javascript")}), "copy")
    assert files_in()["index.html"] == b'<meta charset="utf-8"/><script src=s.js></script>'


def test_invalid_bytes_and_what_only_headers_say(serve):
    home = b"<meta charset=utf-8>\xff\xe2\x82<link rel=stylesheet href=/s.css><a href=/r>"
    routes = {"/s.css": text(b"/*\xe9*/", "text/css; charset=latin1"), "/r": Reply("", headers={"Refresh": "0;url=/"})}
    sitegraph.mirror(serve({"/": Reply(home), **routes}), "copy")
    assert files_in() == {
        "index.html": b'<meta charset=utf-8>\xff\xe2\x82<link rel=stylesheet href="s.css"><a href="r.html">',
        "s.css": b'@charset "windows-1252";/*\xe9*/',
        "r.html": b'<meta http-equiv="refresh" content="0;url=index.html"/>',
    }


def test_awkward_urls_each_get_a_file_that_their_link_finds(serve):
    paths = ["/a", "/a/", "/a/b", "/A/b", "/a.html", "/A.html", "/con", "/nul.txt", "/x:y*", "/dot.", "/a//b", "/%FF"]
    paths += ["/%FE", "/..%2F..%2Fup", "/..%5Cup", "/%00", "/.git/config", "/.sitegraph-mirror/ledger.db", "/%25%23"]
    paths += ["/" + "n" * 300, "/" + "n" * 301, "/q?a=/", "/q?a=_", "/caf%C3%A9", "/cafe%CC%81", "/bin", "/bin/x"]
    paths += ["/" + "/".join(f"{n}{'d' * 90}" for n in range(50))]
    routes = {path: f"<p>{path}" for path in paths} | {"/bin": text("<p>/bin", "application/octet-stream")}
    copy = sitegraph.mirror(serve({"/": links(*paths), **routes}), "copy", trap_guards=False)
    assert [Path("copy", unquote(href)).read_text() for href in hrefs_in("index.html")] == [f"<p>{p}" for p in paths]
    assert len({name.casefold() for name in files_in()}) == copy.written == len(paths) + 1
    assert (files_in()["a.html"], os.listdir()) == (b"<p>/a.html", ["copy"])  # noqa: PTH208


_segment = st.lists(st.sampled_from([*"aA. /\\:?é\0ß", "ss", "con", ".html", "x" * 60]), max_size=3).map("".join)
_url = st.builds(
    lambda parts, query: canonical("/".join(quote(p, safe="") for p in ["", ".", *parts]) + query, "http://a.example/"),
    st.lists(_segment, max_size=4),
    st.sampled_from(["", "?a", "?A"]),
)


@given(
    st.dictionaries(_url, st.sampled_from(["text/html", "application/octet-stream"]), max_size=12), st.integers(0, 9)
)
def test_names_are_legal_distinct_and_stable(types, cut):
    def choose(named, urls):
        return named | choose_names(Path("none"), scope, named, {url: types[url] for url in urls})

    scope, urls = Scope("http://a.example/", frozenset()), list(types)
    assert choose({}, urls) == choose({}, urls[::-1])
    names = [name.casefold() for name in choose(choose({}, urls[:cut]), urls[cut:]).values()]
    assert len(set(names)) == len(urls)
    assert not [(file, name) for file in names for name in names if name.startswith(file + "/")]
    for part in (part for name in names for part in name.split("/")):
        assert re.fullmatch(r'(?!\.)[^<>:"\\|?*\0]{1,110}(?<![. ])', part)
        assert not re.match(r"con *(\.|$)", part)


def test_files_are_saved_whole_or_not_at_all(serve, http):
    routes = {"/big.zip": text(BINARY, "application/zip"), "/typeless": Reply(BINARY, type=None), "/photo.php": PNG}
    routes["/packed.js"] = Reply(gzip.compress(b"x=1"), type="text/javascript", headers={"Content-Encoding": "gzip"})
    routes["/cut.zip"] = Reply(BINARY, type="application/zip", headers={"Content-Length": 10**6})
    routes["/huge"] = page("x" * 3000)
    url = serve({"/": links(*routes), **routes})
    copy = sitegraph.mirror(url, "copy", http=http, max_size=2000, retries=0)
    files = files_in()
    del files["index.html"]
    assert files == {"big.zip": BINARY, "typeless": BINARY, "photo.php.png": BINARY, "packed.js": b"x=1"}
    assert hrefs_in("index.html")[-2:] == list(copy.failed) == [url + "cut.zip", url + "huge"]
    assert "2 URLs could not be fetched, such as /cut.zip (body cut short or damaged)." in copy.summary()


def test_the_controls_are_the_crawls_and_those_of_this_run(serve):
    home = links("/a", "/private", "/x.zip", extra="<img src=i.png>")
    routes = {"/": home, "/a": links("/b"), "/i.png": PNG, "/x.zip": text(BINARY, "application/zip"), "*": page()}
    url = serve(routes | {"/sitemap.xml": urlset("/lone")})
    copy = sitegraph.mirror(url, "copy", depth=1, exclude="/private", download_types="text/html,image/*")
    assert (sorted(files_in()), hrefs_in("a.html")) == (["a.html", "i.png", "index.html"], [url + "b"])
    assert "Incomplete: --depth was reached." in copy.summary()
    sitegraph.mirror(url, "copy")
    assert ({"b.html", "lone.html", "private.html", "x.zip"} < set(files_in()), hrefs_in("a.html")) == (
        True,
        ["b.html"],
    )


def test_a_file_that_was_only_checked_is_saved_once_a_page_needs_it(serve):
    url = serve({"/d/": links("/i.png"), "/d/lone": page("<img src=/i.png>"), "/i.png": PNG})
    url.routes["/sitemap.xml"] = urlset("/d/lone")
    sitegraph.mirror(url + "d/", "copy")
    assert files_in()["i.png"] == BINARY


def test_nothing_of_anyone_elses_is_written_over_or_through(serve, folder):
    outside = folder({"kept.html": "outside"}, "outside")
    copy = folder({"index.html": "mine", "B.html": "mine", "c": "mine"}, "copy")
    (copy / "d").symlink_to(outside)
    (copy / "a.html").symlink_to(outside / "new.html")
    url = serve({"/": links("/a", "/b", "/c/x", "/d/kept.html", "/e/kept.html", "/f"), "*": lambda _: page()})
    first = sitegraph.mirror(url, "copy")
    assert first.written == 7
    assert not sitegraph.crawl(first.start).audit().broken_links

    (copy / "e").rename(copy / "moved")
    (copy / "e").symlink_to(outside)
    (copy / "f.html").write_text("mine")
    second = sitegraph.mirror(url, "copy")
    assert (second.files, second.left_alone) == (first.files, [Path("copy/e/kept.html"), Path("copy/f.html")])
    assert {files_in()[name] for name in ("index.html", "B.html", "c", "f.html")} == {b"mine"}
    assert files_in("outside") == {"kept.html": b"outside"}


def test_a_second_run_fetches_and_writes_only_what_has_changed(serve):
    routes = {"/": versioned(links("/a", "/b", "/i.png", "/j.png", "/new")), "/a": versioned("<p>1"), "/b": page()}
    url = serve(routes | {f"/{name}.png": versioned(BINARY, "image/png") for name in "ij"})
    sitegraph.mirror(url, "copy")
    assert sitegraph.mirror(url, "copy").written == 0
    url.routes.update({"/a": versioned("<p>2"), "/new": page(), "/b": Reply(status=404)})
    Path("copy/j.png").unlink()
    copy = sitegraph.mirror(url, "copy")
    assert (copy.written, copy.site.stats.unchanged, files_in()["a.html"]) == (4, 2, b"<p>2")
    assert hrefs_in("index.html") == ["a.html", "b.html", "i.png", "j.png", "new.html"]
    assert files_in()["j.png"] == BINARY


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_it_resumes(serve, how):
    stalled = Reply(BINARY, type="application/zip", drip=0.02)
    routes = {"/": links("/a", "/i.png", "/x.zip"), "/a": links("/"), "/i.png": PNG}
    url = serve(routes | {"/x.zip": lambda request: text(BINARY, "application/zip") if request.earlier else stalled})
    script = f"import sitegraph; print(sitegraph.mirror({url!r}, 'copy').summary())"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        wait_until(lambda: "/x.zip" in url.paths)
        with pytest.raises(SitegraphError, match="in use"):
            sitegraph.mirror(url, "copy")
        saved = Path("copy/.sitegraph-mirror/crawl.db")
        wait_until(lambda: saved.exists() and b"image/png" in saved.read_bytes())
        later = saved.stat().st_mtime + 0.2  # a commit after that one shows that it is whole
        wait_until(lambda: saved.stat().st_mtime > later)
        process.send_signal(how)
        if how == signal.SIGINT:
            assert "Run it again to go on." in process.communicate()[0]
            assert hrefs_in("index.html") == ["a.html", "i.png", url + "x.zip"]
    assert sitegraph.mirror(url, "copy").site.complete
    assert [url.paths.count(path) for path in ("/", "/a", "/i.png", "/x.zip")] == [1, 1, 1, 2]
    sitegraph.mirror(url, "at-once")
    assert files_in() == files_in("at-once")
    assert not list(Path("copy/.sitegraph-mirror").glob("*/*"))


@pytest.mark.parametrize("done", [0, 1, 2])
def test_it_resumes_from_the_midst_of_writing(serve, monkeypatch, done):
    url, replace, placed = serve({"/": links("/a", "/i.png"), "/a": page(), "/i.png": PNG}), Path.replace, []

    def fail_in_time(source, target):
        if ".sitegraph-mirror" not in target.parts and len(placed.append(target) or placed) == done + 1:
            raise OSError(28, "No space left on device")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", fail_in_time)
    with pytest.raises(SitegraphError, match="No space left"):
        sitegraph.mirror(url, "copy")
    asked = len(url.requests)
    assert sitegraph.mirror(url, "copy").written == 3 - done
    assert (sorted(files_in()), len(url.requests)) == (["a.html", "i.png", "index.html"], asked)


def test_a_stopped_update_leaves_the_copy_whole(serve):
    url, stop = serve({"/": links("/a", "/old"), "/a": page(), "/old": redirect("/a")}), threading.Event()
    sitegraph.mirror(url, "copy")
    before = files_in()
    assert not sitegraph.mirror(url, "copy", stop=stop, on_headers=lambda r: r.url == url or stop.set()).site.complete
    assert files_in() == before


def test_a_hooks_own_error_is_not_taken_for_the_disks(serve):
    with pytest.raises(FileNotFoundError):
        sitegraph.mirror(serve({"/": page()}), "copy", on_headers=lambda _: Path("missing").read_text())


def test_the_command(serve, cli):
    url = serve({"/": page("<link rel=stylesheet href=/s.css>"), "/s.css": text("a{b:url(/i.png)}", "text/css")})
    run = cli("mirror", url, "copy", "--search-types", "text/html")
    assert (run.status, run.out.splitlines()[-1]) == (0, f"Open {Path('copy/index.html')}")
    assert files_in()["s.css"] == f"a{{b:url({url}i.png)}}".encode()


def test_max_traffic_ends_an_endless_download(serve):
    url = serve({"/": links("/radio"), "/radio": Reply(BINARY * 10, type="audio/mpeg", drip=0.001)})
    copy = sitegraph.mirror(url, "copy", max_traffic=300)
    assert (copy.site.stopped_by, list(files_in())) == ("max-traffic", ["index.html"])


def test_what_cannot_be_mirrored(serve, dead, folder, quick_retries):
    url = serve({"/": page()})
    for source, target, controls, words in [
        (dead, "new/copy", {}, "connection refused"),
        (url, "new/copy", {"dept": 1}, "Did you mean depth"),
        (str(folder({"index.html": ""})), "new", {}, "already on disk"),
        (url, "site/index.html", {}, "not a folder"),
        (url, "site/index.html/copy", {}, "Cannot write in"),
    ]:
        with pytest.raises(SitegraphError, match=words):
            sitegraph.mirror(source, target, **controls)
    assert not Path("new").exists()
    sitegraph.mirror(url, "copy")
    with pytest.raises(SitegraphError, match=f"is a mirror of {url}"):
        sitegraph.mirror(dead, "copy")
