"""A folder is served as its host would serve it, and judged as its generator meant it."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sites import links, page

import sitegraph
from sitegraph.errors import StartError
from sitegraph.fetch.folder import Folder
from sitegraph.hosts import rules
from sitegraph.hosts.choice import choose_host
from sitegraph.hosts.rule_faults import verdicts
from sitegraph.hosts.server import Server

BASE = "https://example.com/"
FILES = {"index.html": page(), "404.html": page(), "file.html": page(), "dir/index.html": page(), "dir/é.html": page()}
CHECKS = (
    *("broken-link", "broken-anchor", "broken-redirect", "redirect-loop", "redirect-chain", "unverified-link"),
    *("soft-404", "missing-base", "orphan-page", "not-reached", "bad-canonical", "duplicate-page"),
)


def server_of(root, host=None, base=BASE):
    folder = Folder(root)
    return Server(folder, base, choose_host(folder, base, host)[0], renders=False)


def answers(server, paths):
    """For each path: a file, "301 /elsewhere", a status, or None if only the host can tell."""

    def told(reply):
        if reply.location:
            return f"{reply.status} {reply.location.removeprefix(BASE[:-1])}"
        return "/".join(reply.file) if reply.file else reply.status

    return {path: told(server.answer(BASE + path[1:])) for path in paths}


def found(site):
    return {(f.check, f.url.removeprefix(BASE[:-1])) for f in site.audit().findings if f.check in CHECKS}


def stub(target):
    return f'<meta http-equiv="refresh" content="0; url={target}"><title>Moved</title>'


def vercel(**settings):
    return {"vercel.json": json.dumps(settings, indent=1)}


PATHS = ("/file", "/file/", "/file.html", "/dir", "/dir/", "/dir/index.html", "/Dir/")
FILE, INDEX = "file.html", "dir/index.html"


@pytest.mark.parametrize(
    ("host", "config", "expected"),
    [
        ("github", {}, [FILE, 404, FILE, "301 /dir/", INDEX, INDEX, 404]),
        ("netlify", {}, [FILE, "301 /file", FILE, "301 /dir/", INDEX, INDEX, "301 /dir/"]),
        ("cloudflare", {}, [FILE, "301 /file", "301 /file", "301 /dir/", INDEX, "301 /dir/", 404]),
        ("vercel", {}, [404, 404, FILE, INDEX, INDEX, INDEX, 404]),
        (None, vercel(cleanUrls=True), [FILE, FILE, "301 /file", INDEX, INDEX, "301 /dir", 404]),
        (None, vercel(trailingSlash=True), ["301 /file/", 404, FILE, "301 /dir/", INDEX, INDEX, 404]),
        (None, vercel(trailingSlash=False), [404, "301 /file", FILE, INDEX, "301 /dir", INDEX, "301 /Dir"]),
    ],
)
def test_each_host_has_its_way_with_slashes_endings_and_case(folder, host, config, expected):
    assert list(answers(server_of(folder(FILES | config), host), PATHS).values()) == expected


REDIRECTS = """\ufeff# Moved\r
/old /file  # since May\r
/file /dir/
/dir/é.html /file 302!
/blog/* /dir/:splat
/on/:year/:slug /:slug?y=:year
/store id=:id /dir/:id 301
/gone /404.html 410
/api/* https://api.example/:splat 200
/about /file.html 200
/de /dir/ 302 Language=de
/fr /nowhere 302 Language=fr
https://old.example/* https://example.com/:splat 301!
"""


def test_netlify_rules(folder):
    config = '[[redirects]]\nfrom = "/old"\nto = "/dir/"\n[[redirects]]\nfrom = "/dir/"\nto = "/#a"\nforce = true'
    expected = {
        "/old/": "301 /file",
        "/old?a=1": "301 /file?a=1",
        "/Old": 404,
        "/file": FILE,
        "/dir": "301 /#a",
        "/dir/%C3%A9.html": "302 /file",
        "/blog": "301 /dir/",
        "/blog/a/b%3F/": "301 /dir/a/b%3F/",
        "/blogs": 404,
        "/on/2020/a/": "301 /a?y=2020",
        "/on/2020": 404,
        "/store?id=7": "301 /dir/7",
        "/store": 404,
        "/gone": 410,
        "/api/a": None,
        "/.netlify/images": None,
        "/about": FILE,
        "/de": None,
        "/fr": 404,
    }
    assert answers(server_of(folder(FILES | {"_redirects": REDIRECTS, "netlify.toml": config})), expected) == expected


def test_cloudflare_reads_the_same_file_otherwise(folder):
    server = server_of(folder(FILES | {"_redirects": REDIRECTS + "/*/x /:splat 308"}), "cloudflare")
    expected = {
        "/old": "302 /file",
        "/old/": 404,
        "/file": "302 /dir/",
        "/blog": 404,
        "/api/a": 404,
        "/a/b/x": "308 /a/b",
    }
    assert answers(server, expected) == expected
    assert server.host.notes == ["Cloudflare Pages ignores 7 lines of _redirects, such as line 4."]


def test_vercel_rules(folder):
    redirects = [
        {"source": "/file.html", "destination": "/dir", "permanent": False},
        {"source": "/old/:rest*", "destination": "/dir/:rest*"},
        {"source": "/post/:id(\\d{1,})/:slug?", "destination": "/p/:id", "statusCode": 301},
        {"source": "/(en|de)/(.*)", "destination": "/$2"},
        {"source": "/member", "destination": "/dir", "has": [{"type": "cookie", "key": "in"}]},
        {"source": "/odd/(", "destination": "/"},
    ]
    rewrites = [{"source": "/dir", "destination": "/404.html"}, {"source": "/v/:a+", "destination": "/:a+"}]
    expected = {
        "/file.html": "307 /dir",
        "/old": "308 /dir/",
        "/old/a/b": "308 /dir/a/b",
        "/old/a/": 404,
        "/post/12": "301 /p/12",
        "/post/12/a": "301 /p/12",
        "/post/a": 404,
        "/de/a/": "308 /a/",
        "/member": None,
        "/odd/a": None,
        "/dir": INDEX,
        "/v/file.html": FILE,
        "/v/none": 404,
    }
    assert answers(server_of(folder(FILES | vercel(redirects=redirects, rewrites=rewrites))), expected) == expected


@pytest.mark.parametrize(
    ("files", "base", "host"),
    [
        ({}, BASE, "a plain host"),
        ({"public/_redirects": "/a /b"}, BASE, "Netlify"),
        ({"public/_redirects": "/a /b", "wrangler.toml": ""}, BASE, "Cloudflare Pages"),
        ({"public/_redirects": "/a /b"}, "https://me.github.io/", "GitHub Pages"),
        ({"netlify.toml": '[build]\npublish = "public/"'}, BASE, "Netlify"),
        ({"netlify.toml": '[build]\npublish = "app/dist"'}, BASE, "a plain host"),
        ({"netlify.toml": "", **vercel(redirects=[{"source": "/a", "destination": "/"}])}, BASE, "Vercel"),
    ],
)
def test_the_host_is_known_by_its_domain_or_its_files(folder, files, base, host):
    assert server_of(folder({"public/index.html": page(), **files}) / "public", base=base).host.name == host


@pytest.mark.parametrize("rule", ["/old /file", "/docs/old /docs/file"])
def test_rules_may_know_of_the_base_path_or_not(folder, rule):
    server = server_of(folder(FILES | {"_redirects": rule}), base=BASE + "docs/")
    assert answers(server, ["/docs/old"]) == {"/docs/old": "301 /docs/file"}


def test_rules_are_audited_at_their_lines_and_reported_without_the_files(folder, tmp_path):
    lines = [
        *("/moved /a", "/dead /nowhere", "/one /moved", "/x /y", "/y /x", "/blog/* /posts/:splat"),
        *("/news/* /dir/:splat", "/a /hidden-by-the-file", "/to-stub /stub", "/latest /dir/ 302"),
        "/docs /latest",
    ]
    files = {"index.html": links("/moved", "/dir/", "/news/none", "/y"), "a.html": page(), "dir/index.html": page()}
    files |= {"stub.html": stub("/deleted"), "_redirects": "\n".join(lines)}
    root = folder(files, "public")
    (tmp_path / "netlify.toml").write_text('# Old\n[[redirects]]\nfrom = "/t"\nto = "/lost?token=s3cr3t"')
    site = sitegraph.crawl(root, base_url=BASE, save="crawl.db")
    report = json.loads(site.render("json"))["findings"]
    assert {
        (f["check"], f["url"][len(BASE) :], f.get("file"), f.get("line")) for f in report if f["check"] in CHECKS
    } == {
        ("broken-link", "news/none", None, None),
        ("broken-redirect", "dead", "public/_redirects", 2),
        ("broken-redirect", "blog/*", "public/_redirects", 6),
        ("broken-redirect", "to-stub", "public/_redirects", 9),
        ("broken-redirect", "stub.html", "public/stub.html", None),
        ("broken-redirect", "stub", "public/stub.html", None),
        ("broken-redirect", "t", "netlify.toml", 3),
        ("redirect-chain", "one", "public/_redirects", 3),
        ("redirect-loop", "x", "public/_redirects", 4),
        ("redirect-loop", "y", None, None),
    }
    assert site.audit().of("redirect-loop")[BASE + "y"].detail == "_redirects:5: /y -> /x -> /y"
    assert site.audit().of("redirected-link")[BASE + "moved"].fix == BASE + "a"
    assert "Served as on Netlify (by netlify.toml), at https://example.com/." in site.summary()
    assert b"s3cr3t" not in site.render("json")

    (root / "_redirects").write_text("/dead /a\n/moved /a")
    fixed = sitegraph.crawl(root, base_url=BASE, baseline="crawl.db").audit().baseline.fixed
    assert {("broken-redirect", BASE + "dead"), ("broken-redirect", BASE + "blog/*")} <= set(fixed)
    assert ("redirect-loop", BASE + "x") in fixed
    (root / "_redirects").unlink()
    (tmp_path / "netlify.toml").unlink()
    assert json.loads(sitegraph.load("crawl.db").render("json"))["findings"] == report
    shutil.rmtree(root)
    assert found(sitegraph.load("crawl.db")) == found(site)


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("/dir/* /dir/v2/:splat 301!", "loop"),
        ("/* /dir/:splat 301", None),
        ("/file /file/ 301!", "loop"),
        ("/a/* /b/:splat\n/b/* /dir/:splat", "chain"),
        ("/a/* /b/:splat\n/b/c /file", None),
        ("/a/:x /:x", None),
        ("/app/* /app.html 200", "dead"),
        ("/ /de/ 302 Language=de", "dead"),
        ("/a /gone\n/gone /404.html 410", None),
    ],
)
def test_what_a_rule_is_faulted_for(folder, rule, fault):
    assert next(verdicts(server_of(folder(FILES | {"_redirects": rule})))).fault == fault


@pytest.mark.parametrize(("body", "check"), [("", "soft-404"), ('<div id="app"></div>', "unverified-link")])
def test_a_rule_that_serves_the_home_page_for_anything(folder, body, check):
    files = {"index.html": links("a/", "gone/", extra=body), "a/index.html": page(), "_redirects": "/* /index.html 200"}
    assert found(sitegraph.crawl(folder(files), base_url=BASE)) == {(check, "/gone/")}


def test_many_links_that_only_the_host_can_answer_do_not_end_the_crawl(folder):
    files = {
        "index.html": links(*(f"/api/{n}" for n in range(60))),
        "_redirects": "/api/* https://a.example/:splat 200",
    }
    assert len(sitegraph.crawl(folder(files)).audit().of("unverified-link")) == 60


def test_redirects_in_htaccess_are_named_and_put_links_in_doubt(folder):
    htaccess = "RewriteCond %{HTTPS} off\nRewriteRule ^ https://%{HTTP_HOST}%{REQUEST_URI}\nRedirect 301 /old /a.html"
    files = {"index.html": links("/old", "/gone", "/d/b-c", "a.html"), "a.html": page(), ".htaccess": htaccess}
    site = sitegraph.crawl(folder(files | {"d/.htaccess": "RewriteRule ^b-(.*)$ /a.html [R=301]"}), base_url=BASE)
    assert found(site) == {("unverified-link", "/old"), ("unverified-link", "/d/b-c"), ("broken-link", "/gone")}
    assert "Not followed: 2 redirects in .htaccess, d/.htaccess." in site.summary()


@pytest.mark.parametrize("source", ["/((?:a|aa)+)+b", "/((?:a{999}){999})", "/([)"])
def test_a_hostile_pattern_is_given_up_and_accuses_nothing(folder, monkeypatch, source):
    monkeypatch.setattr(rules, "_ONE_MATCH", 0.01)
    files = {"index.html": links("a" * 90 + "bc"), **vercel(redirects=[{"source": source, "destination": "/"}])}
    site = sitegraph.crawl(folder(files))
    assert {check for check, _ in found(site)} == {"unverified-link"}
    assert "1 rule could not be evaluated, such as vercel.json:4" in site.summary()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("vercel.json", "{\n,", r"not JSON \(line 2\)"),
        ("netlify.toml", "[", "not TOML"),
        ("_redirects", None, "larger"),
    ],
)
def test_an_unusable_file_is_refused_with_a_way_out(folder, name, text, cause):
    root = folder({"index.html": page(), name: text or "#" * 5_000_001})
    with pytest.raises(StartError, match=f"{cause}.*--host plain"):
        sitegraph.crawl(root)
    assert len(sitegraph.crawl(root, host="plain")) == 1


PIECES = (
    "/",
    "/",
    "a",
    "dir",
    "*",
    ":x",
    ":splat",
    "(",
    ")",
    ".*",
    "?",
    "#",
    "%",
    "é",
    "\\",
    "$1",
    "https://",
    "..",
    "[",
)
paths = st.lists(st.sampled_from(PIECES), max_size=6).map("".join).map("/".__add__)


def test_any_rules_give_an_answer(folder):
    root = folder(FILES)

    @settings(max_examples=40)
    @given(st.lists(st.tuples(paths, paths, st.sampled_from(["", "200", "301!", "404"])), max_size=4))
    def check(lines):
        (root / "_redirects").write_text("\n".join(map(" ".join, lines)))
        (root / "vercel.json").write_text(
            json.dumps({"redirects": [{"source": a, "destination": b} for a, b, _ in lines]})
        )
        for host in ("netlify", "cloudflare", "vercel"):
            server = server_of(root, host)
            assert all(0 < verdict.rule.line <= len(lines) for verdict in verdicts(server))
            reply = server.answer(BASE + "dir/a")
            assert reply.rule or reply.status == 404

    check()


def test_files_that_forget_the_base_path(folder):
    home = links("/manual.pdf", "/theirs.pdf", head='<link rel="stylesheet" href="/site.css">')
    site = sitegraph.crawl(folder({"index.html": home, "site.css": "", "manual.pdf": ""}), base_url=BASE + "docs/")
    assert found(site) == {("missing-base", "/site.css"), ("missing-base", "/manual.pdf")}


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({"index.html": page('<script src="/repo/a.js"></script>')}, "http://site.invalid/repo/"),
        ({"index.html": links("/repo/a.js")}, "http://site.invalid/"),
        ({"index.html": page(), "CNAME": "example.com\n"}, BASE),
        ({"index.html": links("/1.0/a.js", head=f'<link rel="canonical" href="{BASE}stable/">')}, BASE + "1.0/"),
        ({"de/index.html": page(), "en/index.html": page()}, "http://site.invalid/en/"),
        (
            {"a.html": page(), "toc.html": links("a.html"), "404.html": links("a.html", "b")},
            "http://site.invalid/toc.html",
        ),
    ],
)
def test_where_a_folder_is_taken_to_start(folder, files, start):
    site = sitegraph.crawl(folder({"a.js": "", **files}))
    assert site.start == start
    assert not {check for check, _ in found(site)} & {"orphan-page"}


def test_what_generators_leave_is_no_fault_but_an_orphan_among_it_is(folder):
    files = {
        "index.html": stub("2.0/"),
        "versions.json": '[{"version": "2.0"}, {"version": "legacy"}]',
        "200.html": page('<script src="/a.js"></script>'),
        "a.js": "",
        "404.html": links("/de/404", head='<link rel="canonical" href="/404/">'),
        "_static/macros.html": "{% macro assets() %}<link href=\"{{ pathto('a.css') }}\" rel=stylesheet>{% endmacro %}",
        "1.0/lost.html": page("<code>{{ name }}</code>"),
    }
    for version in ("2.0", "1.0", "legacy"):
        files |= {f"{version}/index.html": links("a/"), f"{version}/a/index.html": links("../")}
    site = sitegraph.crawl(folder(files), base_url=BASE)
    assert found(site) == {("orphan-page", "/1.0/lost.html")}
    assert "templates that nothing links to: _static/macros.html" in site.summary()
