"""--render, in a real Chromium. A crawl costs a browser's start, so each site holds several cases."""

import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from processes import start, wait_until
from sites import Reply, Server, faults, links, page, redirect, text, urlset

import sitegraph
from sitegraph.browser.programs import SETTING, find_program
from sitegraph.crawler.steps.soft_404_probe import PROBE

pytestmark = pytest.mark.skipif(not find_program(None), reason="no Chromium or Chrome is on the PATH")

LINK = """const link = (href, root = document.body) =>
    root.appendChild(Object.assign(document.createElement("a"), {href, textContent: href}));"""
SHELL = page('<div id="root"></div><script type="module" src="/app.js"></script>', title="Shop")
ROUTER = """
const main = document.getElementById("root"), path = location.pathname;
for (const href of await (await fetch("/menu.json")).json()) link(href);
const show = (html) => (main.innerHTML = `<div id="r${Math.random()}">${html}</div>`);
const routes = {
    "/": () => show("Welcome"),
    "/docs": () => import("/docs.js").then((module) => show(module.default)),
    "/deep": () => show("Deep"),
    "/lost": () => show("Lost"),
    "/old": () => history.replaceState(null, "", "/docs"),
    "/older": () => location.replace("/docs"),
    "/product/9": () => show("<h1>Product not found</h1>"),
};
(routes[path] ?? (() => show(`Nothing is at ${path}.`)))();
"""
MENU = ["/docs#install", "/docs#uninstall", "/old", "/older", "/gone", "/product/9", "/?from=menu"]


def script(code):
    return text(LINK + code, "text/javascript")


def data(value, **settings):
    return Reply(json.dumps(value), type="application/json", **settings)


def scripted(code, body=""):
    return page(f'{body}<p>Text<script type="module">{LINK}{code}</script>')


def application():
    return {
        "*": SHELL,
        f"/{PROBE}": SHELL,
        "/app.js": script(ROUTER),
        "/docs.js": script("""export default '<h2 id="install">Install</h2><a href="/deep">Deep</a>'"""),
        "/menu.json": data(MENU, delay=0.1),
        "/sitemap.xml": urlset("/", "/lost"),
    }


def found(url, site, check):
    return url.short(site.audit().of(check))


def problems(site):
    return {page.url.rpartition("/")[2]: page.problem for page in site.pages.values() if page.problem}


def browser_processes():
    """Playwright's driver, and all that it has started."""
    drivers = [process for process in psutil.Process().children() if "node" in process.name()]
    return [process for driver in drivers for process in (*driver.children(recursive=True), driver)]


@pytest.fixture(scope="module")
def app():
    server = Server(application())

    async def as_in_jupyter():
        return sitegraph.crawl(server.url, render=True)

    yield server.url, asyncio.run(as_in_jupyter())
    server.stop()


def test_an_application_is_mapped_and_its_broken_routes_are_found(app):
    url, site = app
    assert url.short(site) == ["/", "/deep", "/docs", "/gone", "/lost", "/product/9"]
    assert site.pages["/deep"].depth == 2
    assert site.pages["/?from=menu"].alias_of == url
    assert [site.pages[path].redirects_to for path in ("/old", "/older")] == [url + "docs"] * 2
    assert found(url, site, "soft-404") == ["/gone", "/product/9"]
    assert [(each.check, *url.short([each.url])) for each in faults(site)] == [
        ("broken-anchor", "/docs#uninstall"),
        ("orphan-page", "/lost"),
    ]
    assert found(url, site, "duplicate-page") == []
    assert found(url, site, "script-only-page") == ["/deep", "/docs"]
    assert url.paths.count("/menu.json") == 1


def test_a_dask_cluster_renders_the_same_site_with_no_more_requests(app, serve):
    from distributed import LocalCluster

    url, local = app
    with LocalCluster(n_workers=1, threads_per_worker=6, host="127.0.0.1", dashboard_address=None) as cluster:
        site = sitegraph.crawl(url, render=True, scheduler=cluster.scheduler_address)
        busting = serve({"/": scripted("await fetch('/data?' + Math.random()); link('/a.txt')")})
        fickle = sitegraph.crawl(busting, render=True, scheduler=cluster.scheduler_address)
    assert dict(site) == dict(local)
    assert site.audit().findings == local.audit().findings
    assert site.stats.requests == local.stats.requests
    assert "this machine did" not in site.summary()
    assert fickle[fickle.start] == (fickle.start + "a.txt",)
    assert "The cluster could not render 1 page, so this machine did." in fickle.summary()


def test_links_are_waited_for_however_they_come(serve):
    ways = {  # the slowest first, so that the others run meanwhile
        "poll": "setInterval(() => fetch('/slow.json?t=' + Date.now()), 100); link('/by/poll')",
        "splash": "setTimeout(() => link('/by/splash'), 2100)",
        "timer": "setTimeout(() => setTimeout(() => link('/by/timer'), 200), 200)",
        "slow": "await fetch('/slow.json'); await fetch('/slow.json?again'); link('/by/slow')",
        "moved": "link(await (await fetch('/moved.json')).json())",
        "error": "link((await (await fetch('/error.json')).json()).help)",
        "shadow": "link('/by/shadow', document.querySelector('p').attachShadow({mode: 'open'}))",
        "worker": "new Worker('/worker.js').onmessage = (event) => link(event.data)",
        "frames": "for (let n = 0; n < 10; n++) await new Promise(requestAnimationFrame); link('/by/frames')",
        "again": "for (const n of [1, 2]) await fetch('/slow.json', {cache: 'no-store'}); link('/by/again')",
        "ids": "for (const n of [1, 2, 3, 4]) await fetch('/slow.json?id=100000000' + n); link('/by/ids')",
        "domain": "document.domain = location.hostname; link('/by/domain')",
        "blank": "location = 'about:blank'; link('/by/blank')",
        "polyfill": "window.Promise = undefined; link('/by/polyfill')",
        "storage": "if (!localStorage.seen) link('/by/storage'); localStorage.seen = 1",
    }
    routes = {f"/{way}": scripted(code) for way, code in ways.items()}
    home = scripted("link('/timer'); link('/storage?again')", "".join(f'<a href="{path}">a</a>\n' for path in routes))
    routes |= {"/": home, "/storage?again": routes["/storage"], "*": data([], delay=0.2)}
    routes |= {"/moved.json": redirect("/to.json"), "/to.json": data("/by/moved")}
    routes |= {
        "/error.json": data({"help": "/by/error"}, status=404),
        "/worker.js": script("postMessage('/by/worker')"),
    }
    url = serve(routes)
    site = sitegraph.crawl(url, render=True)
    assert {way: site[url + way] for way in ways} == {way: (f"{url}by/{way}",) for way in ways}
    assert problems(site) == {}
    assert site.pages["/storage?again"].alias_of == url + "storage"
    lines = {link.href: link.line for link in site.pages["/"].links}
    assert (lines["/timer"], lines["/slow"], lines["/storage?again"]) == (5, 6, None)
    assert found(url, site, "script-only-page") == []
    assert "/" not in found(url, site, "script-only-links")
    assert site.audit().of("script-only-links")[url + "timer"].related == (url + "by/timer",)


def test_a_page_that_a_visitor_stays_on_is_no_redirect_and_no_blind_spot(serve):
    cases = {
        "/pretty.html": "history.replaceState(null, '', '/pretty')",
        "/slash/": "history.replaceState(null, '', '/slash')",
        "/thanks": "location = '/setup.zip'",
        "/moved": "setTimeout(() => (location = '/new'), 1100)",
        "/slides": "link('#/two').id = '/two'",
        "/styled": "document.head.innerHTML += '<link rel=stylesheet href=/barred/theme>'",
    }
    routes = {path: scripted(code, '<a href="/">Home</a>') for path, code in cases.items()}
    routes |= {"/": links(*cases), "/slash": redirect("/slash/"), "/setup.zip": text(""), "/new": links("/")}
    url = serve(routes | {"/robots.txt": text("User-agent: *\nDisallow: /barred/")})
    site = sitegraph.crawl(url, render=True)
    assert url.short(site) == sorted(["/", "/new", *cases])
    assert (site[url + "thanks"], site[url + "moved"]) == ((url, url + "setup.zip"), (url, url + "new"))
    assert (faults(site), problems(site)) == ([], {})


def test_pages_that_scripts_do_not_change_are_read_as_without_rendering(serve):
    routes = {}
    for at, code in (("/plain/", ""), ("/scripted/", "<script>0</script>")):
        index = page(f'<a href="./index.html">Here</a>{code}')
        old = f'<meta charset="shift_jis"><title>日本</title><a href="/?q=日本#語">{at}</a>{code}'.encode("shift_jis")
        routes |= {at: index, f"{at}index.html": index, f"{at}old": Reply(old, type="text/html; charset=none")}
        for n in "12":
            routes[f"{at}film{n}"] = page(f'<video src="/{n}.mp4"></video>{code}', title=at)
            routes[f"{at}list?of={n}"] = page(f'<a href="/">{n}</a>{code}', title=at)
    routes |= {"/empty": "", "/poem": page("<h1>Not found</h1>"), "/gone": page("<p>Sorry, 1", title="Oh")}
    routes |= {"/moved": page(head='<meta http-equiv="refresh" content="0; url=/poem">')}
    routes |= {f"/twin?{n}": page(f"<!-- {n} -->", title="Twin") for n in "12"}
    url = serve(routes | {"/": links(*routes), f"/{PROBE}": page("<p>Sorry, 2", title="Oh")})
    plain, rendered = sitegraph.crawl(url), sitegraph.crawl(url, render=True)
    assert (dict(rendered), rendered.audit().findings) == (dict(plain), plain.audit().findings)
    assert rendered.pages["/scripted/old"].title == "日本"


def test_a_page_reads_and_does_nothing_else_and_credentials_stay_with_the_site(serve, http):
    public = {"Access-Control-Allow-Origin": "*"}
    other = serve({"/lib.js": script(""), "/shared.json": data("/from-other", headers=public), "*": data("/leak")})
    other_host = other.replace("127.0.0.1", "localhost")
    code = f"""
        const post = (to, query) => fetch(to, {{method: "POST", body: JSON.stringify({{query}})}});
        for (const form of document.forms) form.submit();
        open("/popup"); alert("Hello"); navigator.sendBeacon("/beacon"); new EventSource("/events");
        new WebSocket("ws://" + location.host + "/socket"); navigator.serviceWorker.register("/sw.js");
        new Image().src = "/pixel.png"; new FontFace("f", "url(/font.woff2)").load();
        Object.assign(document.createElement("a"), {{href: "/download", download: "x"}}).click();
        for (const path of ["/logout", "/private/a", "/excluded"]) fetch(path);
        post("/graphql", "mutation {{ buy }}"); fetch("/item", {{method: "DELETE"}});
        fetch("{other_host}unshared.json").then((answer) => answer.json()).then(link);
        link(await (await post("/graphql", "query {{ menu }}")).json());
        link(await (await fetch("/away.json")).json());
    """
    forms = '<form action="/order" method="post"></form><form action="/search"></form>'
    url = serve(
        {
            "/": scripted(code, f'{forms}<script src="{other_host}lib.js"></script>'),
            "/robots.txt": text("User-agent: *\nDisallow: /private/"),
            "/graphql": data("/from-query"),
            "/away.json": redirect(other_host + "shared.json"),
        }
    )
    secrets = {"auth": "me:secret", "header": "X-Key: secret", "cookie": "id=secret"}
    site = sitegraph.crawl(url, render=True, exclude="/excluded", http=http, **secrets)
    assert url.short(site[url]) == ["/from-other", "/from-query"]
    expected = ["/", "/away.json", "/from-other", "/from-query", "/graphql", "/robots.txt", "/sitemap.xml"]
    assert sorted(url.paths) == expected
    assert all(each.headers["X-Key"] and each.headers["Cookie"] and b"buy" not in each.body for each in url.requests)
    assert sorted(other.paths) == ["/lib.js", "/shared.json", "/unshared.json"]
    assert not any(each.headers[name] for each in other.requests for name in ("Authorization", "X-Key", "Cookie"))


def test_a_page_that_never_settles_is_a_blind_spot_and_no_false_alarm(serve, monkeypatch):
    """Apart from other pages, which these would starve into the same timeout."""
    monkeypatch.setattr("sitegraph.browser.tab._LAST_LOOK", 0.5)
    cases = {"restless": "let n = 0; setInterval(() => link('#' + n++), 50)", "stuck": "for (;;);"}
    routes = {f"/{name}": scripted(code) for name, code in cases.items()}
    site = sitegraph.crawl(serve(routes | {"/": links(*(f"{path}#made" for path in routes))}), render=True, timeout=3)
    assert problems(site) == dict.fromkeys(cases, "not fully rendered: it had not settled after 3 s")
    assert faults(site) == []
    assert "2 pages not fully rendered: " in site.summary()


def test_what_cannot_be_rendered_is_a_blind_spot_and_no_false_alarm(serve):
    cases = {
        "barred": "fetch('/api/menu').catch(() => (document.title = 'Not found'))",
        "denied": "fetch('/api/menu').catch(() => location.assign('/error'))",
        "posting": "fetch('/search', {method: 'POST'})",
        "hashes": "link('#/about')",
        "reloading": "location.reload()",
        "submitting": "document.body.appendChild(document.createElement('form')).submit()",
    }
    routes = {f"/{name}": scripted(code) for name, code in cases.items()}
    routes |= {"/": links(*(f"{path}#made" for path in routes), "/gate"), "/lost": links("/")}
    routes |= {
        "/gate": scripted("if (!document.cookie) location = '/set'"),
        "/set": redirect("/gate", Set_Cookie="a=1"),
    }
    url = serve(routes | {"/robots.txt": text("User-agent: *\nDisallow: /api/"), "/sitemap.xml": urlset("/lost")})
    site = sitegraph.crawl(url, render=True)
    assert {name: why.removeprefix("not fully rendered: ") for name, why in problems(site).items()} == {
        "barred": "/api/menu is barred by robots.txt",
        "denied": "/api/menu is barred by robots.txt",
        "posting": "/search takes a POST, which was not sent",
        "hashes": "its #/ routes are not followed",
        "reloading": "it reloads itself",
        "submitting": "it submits a form, which was not sent",
    }
    assert [finding.check for finding in faults(site)] == ["not-reached", "unverified-link"]
    assert found(url, site, "soft-404") == []
    assert "2 pages not fully rendered: " in site.summary()


def test_a_crashed_tab_and_a_dead_browser_cost_no_page(serve):
    def killing(which):
        def answer(request):
            for process in [] if request.earlier else filter(which, browser_processes()):
                process.kill()
            return data([], headers={"Cache-Control": "no-store"})

        return answer

    url = serve(
        {
            "/": scripted("await fetch('/tab.json'); link('/next')"),
            "/next": scripted("await fetch('/all.json'); link('/last')"),
            "/last": scripted("await fetch('/driver.json'); link('/')"),
            "/tab.json": killing(lambda process: "--type=renderer" in " ".join(process.cmdline())),
            "/all.json": killing(lambda process: "chrom" in process.name().lower()),
            "/driver.json": killing(lambda process: "run-driver" in process.cmdline()),
        }
    )
    site = sitegraph.crawl(url, render=True)
    assert (url.short(site), problems(site)) == (["/", "/last", "/next"], {})
    assert [url.paths.count(f"/{name}.json") for name in ("tab", "all", "driver")] == [2, 2, 2]
    assert browser_processes() == []


def test_a_pages_requests_keep_to_the_limits_and_a_refresh_renders_again(serve):
    def home(request):
        code = "for (const n of [1, 2, 3, 4]) fetch(`/${n}.json`).then((answer) => answer.json()).then(link)"
        return Reply(status=304) if request.headers["If-None-Match"] else Reply(scripted(code), headers={"ETag": "1"})

    url = serve({"/": home, "*": lambda request: data(f"/{request.earlier}.txt", delay=0.03)})
    assert sitegraph.crawl(url, render=True, concurrency=1, save="first.db")[url] == (url + "0.txt",)
    assert url.most_at_once == 1
    assert sitegraph.crawl(refresh="first.db")[url] == (url + "1.txt",)


def test_a_folder_answers_for_its_routes_and_reaches_no_private_address(serve, folder):
    private = serve({"*": script("")})
    files = {path[1:]: reply.body for path, reply in application().items() if path.endswith(".js")}
    files |= {"index.html": SHELL + f'<script src="{private}lib.js"></script>', "menu.json": '["/deep", "/gone"]'}
    files["index.html"] = files["index.html"].replace("Shop", "Café")
    site = sitegraph.crawl(folder(files), render=True, base_url="https://shop.example/")
    assert list(site) == [f"https://shop.example/{path}" for path in ("", "deep", "gone")]
    assert list(site.audit().of("soft-404")) == ["https://shop.example/gone"]
    assert site.pages["/"].title == "Café"
    assert private.requests == []


def test_a_mirror_copies_the_pages_that_scripts_link_to(serve):
    sitegraph.mirror(serve({"/": scripted("link('/made.html')"), "/made.html": links("/")}), "copy", render=True)
    assert Path("copy/made.html").is_file()


def test_ctrl_c_keeps_what_was_rendered_and_leaves_no_browser(serve):
    url = serve({"/": scripted("link('/slow')"), "/slow": scripted("fetch('/never')"), "/never": Reply(delay=60)})
    process = start("crawl", url, "--render", "--json")
    wait_until(lambda: "/never" in url.paths)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=30)[1], process.returncode) == ("", 130)
    assert [each["links"] for each in json.loads(Path("sitemap.json").read_text())["pages"]] == [[url + "slow"]]
    wait_until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in children))


def test_each_lack_is_one_line(serve, cli, monkeypatch, tmp_path):
    url = serve({})
    assert "--browser names absent, which is not" in cli("crawl", url, "--render", "--browser", "absent").error
    assert "did not start" in cli("crawl", url, "--render", "--browser", shutil.which("false")).error
    Path("other.toml").write_text('browser = "./theirs"')
    assert "may not name the browser" in cli("crawl", url, "--render", "--config", "other.toml").error
    monkeypatch.setenv(SETTING, "absent")
    assert f"{SETTING} names absent" in cli("crawl", url, "--render").error
    monkeypatch.delenv(SETTING)
    monkeypatch.setattr("sitegraph.browser.programs._USUAL", ())
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    assert "playwright install chromium" in cli("crawl", url, "--render").error
    without = "import sys; sys.modules['playwright'] = None; from sitegraph.cli import run; run()"
    run = subprocess.run([sys.executable, "-c", without, "crawl", url, "--render"], capture_output=True, text=True)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert "`browser` extra" in run.stderr
    assert url.requests == []


def test_a_pages_own_cookie_goes_with_its_data(serve):
    def secret(request):
        return data("/found") if "csrf=1" in request.headers.get("Cookie", "") else Reply(status=403)

    inner = Reply(scripted("link(await (await fetch('/data')).json())"), headers={"Set-Cookie": "csrf=1"})
    url = serve({"/": page('<a href="/a">A</a>'), "/a": inner, "/data": secret, "/found": page()})
    assert url.short(sitegraph.crawl(url, render=True)) == ["/", "/a", "/found"]


def test_the_kept_page_is_the_rendered_one(serve):
    url = serve({"/": page("<p id=price>?</p><script>price.textContent = 4 + 5</script>")})
    sitegraph.crawl(url, render=True, save="a.db")
    home = sitegraph.load("a.db", field="price=#price").pages["/"]
    assert (home.text, home.fields) == (["9"], {"price": "9"})
