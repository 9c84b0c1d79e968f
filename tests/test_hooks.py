"""The caller's hooks and session, and crawling from a notebook or an unguarded script."""

import json
import multiprocessing
import subprocess
import sys
import threading
import time
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
import requests
from sites import Reply, links, page, redirect, text, urlset

import sitegraph
from sitegraph import SitegraphError

PDF = b"%PDF" + bytes(range(256)) * 1000


def chain(length):
    return {"/": links("/1")} | {f"/{n}": links(f"/{n + 1}") for n in range(1, length - 1)} | {"*": page()}


def test_on_page_gets_each_response_on_the_callers_thread(serve, http):
    home = links("/old", "/gone", "/a.pdf")
    url = serve({"/": home, "/old": redirect("/"), "/gone": Reply("Lost", 404), "/a.pdf": text(PDF, "application/pdf")})
    seen, threads = {}, set()

    def note(response):
        seen[response.url.removeprefix(url)] = response
        threads.add(threading.current_thread())

    sitegraph.crawl(url, http=http, on_headers=note, on_page=note)
    assert {path: (response.status, response.body) for path, response in seen.items()} == {
        "": (200, home.encode()),
        "old": (301, None),
        "gone": (404, b"Lost"),
        "a.pdf": (200, None),
    }
    assert (seen["old"].headers["Location"], seen[""].content_type, seen[""].charset) == ("/", "text/html", "utf-8")
    assert threads == {threading.current_thread()}


def test_a_declined_page_is_a_blind_spot(serve, http):
    routes = {"/": links("/big#part"), "/big": Reply(links("/behind"), drip=30), "/behind": page()}
    url = serve(routes | {"/sitemap.xml": urlset("/", "/big", "/behind")})
    got = []
    site = sitegraph.crawl(
        url,
        http=http,
        timeout=0.5 if http == "curl" else 30,  # libcurl shows the headers with the first byte of the body
        on_headers=lambda response: not response.url.endswith("/big"),
        on_page=lambda response: got.append(response.url),
    )
    assert url.short(got) == url.short(site) == ["/", "/behind"]
    assert site.complete
    assert site.pages[url + "big"].problem == "declined by on_headers"
    assert list(site.audit().not_reached) == [url + "behind"]
    assert not {finding.check for finding in site.audit().findings} & {"orphan-page", "broken-anchor", "broken-link"}


def test_a_declined_file_hides_no_orphan(serve):
    url = serve(
        {"/": links("/get"), "/get": text(PDF, "application/pdf"), "/sitemap.xml": urlset("/lone"), "*": page()}
    )
    site = sitegraph.crawl(url, on_headers=lambda response: response.content_type == "text/html")
    assert list(site.audit().orphans) == [url + "lone"]


def test_a_start_page_that_is_declined_or_never_comes(serve):
    url, stop = serve({"/": page()}), threading.Event()
    with pytest.raises(SitegraphError, match="declined the start page"):
        sitegraph.crawl(url, on_headers=lambda _: False)
    stop.set()
    with pytest.raises(SitegraphError, match="stopped before its start page"):
        sitegraph.crawl(url, stop=stop)


def test_named_types_come_as_files_with_no_limit_but_idleness(serve, http):
    pdf = "application/pdf"
    routes = {"/a": text(PDF, pdf), "/slow": Reply(b"12345678", type=pdf, drip=0.08), "/empty": text(b"", pdf)}
    routes["/cut"] = Reply(b"123", type=pdf, headers={"Content-Length": 9})
    routes["/idle"] = Reply(b"123", type=pdf, drip=30)
    url, bodies, files = serve({"/": links(*routes), **routes}), {}, []

    def keep(response):
        if response.file:
            files.append(response.file)
            bodies[response.url.removeprefix(url)] = (response.file.read_bytes(), response.body)

    limits = {"max_size": 1000, "timeout": 0.5, "idle_timeout": 1, "retries": 0}
    site = sitegraph.crawl(url, http=http, on_page=keep, to_file="application/*", **limits)
    assert bodies == {"a": (PDF, None), "slow": (b"12345678", None), "empty": (b"", None)}
    assert not files[0].parent.exists()
    assert site.pages[url + "a"].size == len(PDF)
    assert [site.pages[url + path].problem for path in ("cut", "idle")] == ["body cut short or damaged", "timed out"]


def test_a_page_can_be_a_file_and_still_be_read(serve):
    url, bodies = serve({"/": links("/a"), "/a": "<p>A"}), []
    site = sitegraph.crawl(url, to_file="text/html", on_page=lambda response: bodies.append(response.file.read_bytes()))
    assert (len(site), bodies[1]) == (2, b"<p>A")


def test_a_stopped_crawl_resumes_with_the_pages_that_the_hook_has_not_had(serve, http):
    url, got = serve({"/": links(*(f"/{n}" for n in range(30))), "*": lambda _: page()}), []

    def take(response):
        got.append(response.url)
        return len(got) != 5

    site = sitegraph.crawl(url, http=http, on_page=take, save="c.db")
    assert (len(got), len(site), site.stopped_by) == (5, 5, "interrupted")
    assert len(sitegraph.crawl(resume="c.db", on_page=take)) == len(got) == len(set(got)) == 31


def test_an_event_stops_a_crawl_that_is_waiting(serve, http):
    stop = threading.Event()
    url = serve({"/": links("/silent"), "/silent": lambda _: stop.set() or Reply(delay=60)})
    site = sitegraph.crawl(url, http=http, stop=stop)
    assert (list(site), site.stopped_by) == ([url], "interrupted")


@pytest.mark.parametrize("hook", ["on_headers", "on_page"])
@pytest.mark.parametrize("path", ["", "3"])
def test_a_hooks_exception_reaches_the_caller_and_loses_nothing(serve, http, hook, path):
    url = serve(chain(6))
    with pytest.raises(ZeroDivisionError):
        sitegraph.crawl(url, http=http, save="c.db", **{hook: lambda response: 1 / (response.url != url + path)})
    if path:
        assert url.short(sitegraph.load("c.db")) == ["/", "/1", "/2"]
        assert len(sitegraph.crawl(resume="c.db")) == 6
        assert url.paths.count("/2") == 1


def test_a_slow_hook_is_not_blamed_on_the_site(serve, http):
    url = serve({"/": links("/slow", "/a"), "/a": Reply("<p>ab", drip=0.15), "/slow": page()})
    settings = {"http": http, "timeout": 0.6, "idle_timeout": 5, "retries": 0}
    site = sitegraph.crawl(url, on_page=lambda response: time.sleep(0.62 * response.url.endswith("slow")), **settings)
    assert (len(site), url.paths.count("/a")) == (3, 1)


@pytest.mark.parametrize(
    "wrong", [{"on_page": 1}, {"to_file": "image/*"}, {"on_page": id, "to_file": "pdf"}, {"stop": 1}, {"session": {}}]
)
def test_wrong_arguments(dead, wrong):
    with pytest.raises(SitegraphError, match=list(wrong)[-1]):
        sitegraph.crawl(dead, **wrong)


def test_a_sessions_credentials_go_to_the_site_alone(serve):
    other = serve({"*": page()}, "localhost")
    home = Reply(links("/a", "/away", other, "/logout"), headers={"Set-Cookie": "new=1"})
    url = serve(
        {
            "/?key=SECRET": home,
            "/a?key=SECRET": '<a href="/?key=SECRET">Home</a>',
            "/away?key=SECRET": redirect(other + "b"),
        }
    )

    class Signing(requests.adapters.HTTPAdapter):
        def add_headers(self, request, **_):
            request.headers["X-Signature"] = "SECRET"

    with requests.Session() as session:
        session.auth, session.params = ("me", "SECRET"), {"key": "SECRET"}
        session.headers.update({"X-Key": "SECRET", "User-Agent": "mine/1", "Accept": "text/*"})
        session.cookies.set("old", "SECRET")
        session.mount("http://", adapter := Signing())
        before = repr(vars(session))
        site = sitegraph.crawl(url, session=session, external=True, save="c.db")
        assert repr(vars(session)) == before
        assert adapter.poolmanager.pools  # closing would empty it

    sent = next(request.headers for request in url.requests if request.path.startswith("/a?"))
    assert sent["Authorization"] == "Basic " + b64encode(b"me:SECRET").decode()
    assert [sent[name] for name in ("X-Key", "X-Signature", "Cookie")] == ["SECRET", "SECRET", "old=SECRET; new=1"]
    assert (sent["User-Agent"], sent["Accept"]) == ("mine/1", "text/*")
    assert sorted(other.paths) == ["/", "/b", "/robots.txt"]
    assert not [r for r in other.requests if "SECRET" in str(r.headers) or "Authorization" in r.headers]
    assert site.skipped[url + "logout"] == "action"
    assert b"SECRET" not in Path("c.db").read_bytes() + repr([page.links for page in site.pages.values()]).encode()


def test_digest_auth_and_a_subclass_that_adds_a_token(serve):
    def guarded(request):
        if request.headers.get("Authorization", "").startswith("Digest") and request.headers["X-Token"] == "t":
            return links("/a", "/gone") if request.path != "/gone" else Reply(status=404)
        return Reply(status=401, headers={"WWW-Authenticate": 'Digest realm="r", nonce="n", qop="auth"'})

    class TokenSession(requests.Session):
        def request(self, method, url, headers, **settings):
            return super().request(method, url, headers=headers | {"X-Token": self.token}, **settings)

    url = serve({"*": guarded})
    with TokenSession() as session:
        session.token, session.auth = "t", requests.auth.HTTPDigestAuth("me", "secret")
        session.hooks["response"].append(lambda response, **_: response.raise_for_status())
        site = sitegraph.crawl(url, session=session)
    assert (len(site), list(site.audit().broken_links)) == (2, [url + "gone"])


def test_an_adapter_can_answer_with_no_network(monkeypatch):
    class Canned(requests.adapters.BaseAdapter):
        def send(self, request, **_):
            body = {"/": links("/a"), "/a": page()}.get(request.path_url)
            response = requests.Response()
            response.status_code, response.raw = 200 if body else 404, BytesIO((body or "").encode())
            response.headers["Content-Type"] = "text/html"
            return response

    def no_such_host(_host):
        raise OSError

    monkeypatch.setattr("sitegraph.crawler.http.dns.resolve", no_such_host)
    session = requests.Session()
    session.mount("https://", Canned())
    assert len(sitegraph.crawl("https://canned.invalid/", session=session)) == 2


def test_a_sessions_proxy_is_used(serve, dead):
    proxy = serve({dead: page()})
    with requests.Session() as session:
        session.proxies["http"] = proxy
        assert list(sitegraph.crawl(dead, session=session)) == [dead]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.parametrize("prelude", ["", "threading.Thread(target=time.sleep, args=(60,), daemon=True).start()"])
def test_a_script_needs_no_guard(folder, method, prelude):
    root = folder({"index.html": links(*(f"{n}.html" for n in range(20)))} | {f"{n}.html": page() for n in range(20)})
    Path("job.py").write_text(
        f"import multiprocessing, threading, time, sitegraph\nmultiprocessing.set_start_method('{method}')\n{prelude}\n"
        f"print('began', flush=True)\nprint(len(sitegraph.crawl({str(root)!r}, workers=1, rate=50)))"
    )
    run = subprocess.run([sys.executable, "job.py"], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("began\n21\n", "")


def test_a_notebook_shows_a_bar_keeps_none_of_it_and_survives_an_interrupt(serve):
    url = serve({"/": links("/a", "/silent"), "/a": page(), "/silent": Reply(delay=60)})
    script = f"""
import json, nbclient, nbformat, os, signal
cells = ["import sitegraph; print('before'); site = sitegraph.crawl({url!r}, workers=1)", "len(site), site.stopped_by"]
notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
bars = []

class Client(nbclient.NotebookClient):
    def process_message(self, message, *rest):
        html = message["content"].get("data", {{}}).get("text/html", "")
        if "2 checked" in html and not bars:
            bars.append(html)
            os.killpg(self.km.provisioner.pgid, signal.SIGINT)  # as the stop button does
        return super().process_message(message, *rest)

Client(notebook, timeout=60).execute()
outputs = [[output.get("text") or output["data"] for output in cell.outputs] for cell in notebook.cells]
print(json.dumps([bars, *outputs]))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    (bar,), first, second = json.loads(run.stdout)
    assert bar.startswith('<progress value="2"')
    assert first == ["before\n", {}]
    assert second == [{"text/plain": "(2, 'interrupted')"}]
