"""Many sites in one run."""

import csv
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest
from sites import Reply, links, page

import sitegraph
from sitegraph.batch.sites import entries_of, read_list
from sitegraph.importers.site_list import sites_in


def folder_of(url):
    return Path("sites", url.split("/")[2].replace(":", "_"))


def test_each_site_gets_a_folder_and_a_row_and_one_failure_stops_no_other(serve, dead, folder, cli):
    good, bad = serve({"/": page()}), serve({"/": links("/gone")})
    folder({"index.html": page()}, "built")
    Path("clients.txt").write_text(f"{dead}\n{good}\n{bad}\nbuilt\nnot a site\n{good}\n")
    run = cli("crawl", "--sites", "clients.txt", "--svg", "--json", "audit.json", "--retries", 0)
    assert (run.status, run.err) == (2, "")
    assert run.out.splitlines()[3].split()[:6] == [bad, "1", "1", "0", "-", "Fix"]
    rows = list(csv.DictReader(Path("sites/sites.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["pages"], row["errors"]) for row in rows] == [("", ""), ("1", "0"), ("1", "1"), ("1", "0"), ("", "")]
    assert "connection refused" in rows[0]["failure"]
    for place in (folder_of(good), folder_of(bad), Path("sites/built")):
        assert {"audit.json", "sitemap.svg", "summary.txt"} < {file.name for file in place.iterdir()}
    assert not folder_of(dead).exists()
    assert list(sitegraph.load(rows[2]["saved_as"]).audit().broken_links) == [bad + "gone"]


def test_a_site_that_needs_rendering_does_not_pass_for_faultless(serve):
    url = serve({"/": page('<div id="root"></div><script>start()</script>')})
    assert "Add --render" in str(sitegraph.crawl_sites([url]))


def test_the_gate_and_a_refresh(serve, cli):
    def home(request):
        return Reply(status=304) if request.headers["If-None-Match"] else Reply(links("/gone"), headers={"ETag": '"1"'})

    Path("clients.txt").write_text(serve({"/": home}))
    assert cli("crawl", "--sites", "clients.txt", "--fail-on", "error").status == 1
    [result] = sitegraph.crawl_sites("clients.txt", refresh=True)
    assert (sitegraph.load(result.saved_as).stats.unchanged, result.errors) == (1, 1)


def test_the_sites_of_one_host_take_turns(serve):
    url = serve({"*": Reply(page(), delay=0.05)})
    assert [result.pages for result in sitegraph.crawl_sites([url + "a/", url + "b/"], concurrency=1)] == [1, 1]
    assert url.most_at_once == 1


def test_an_executor_takes_a_site_a_task(serve, dead):
    url = serve({"/": links("/gone")})
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        failed, result = sitegraph.crawl_sites([dead, url], executor=pool, retries=0)
    assert "refused" in failed.failure
    assert list(sitegraph.load(result.saved_as).audit().broken_links) == [url + "gone"]


def test_an_executor_that_is_shut_down_fails_each_url(serve):
    (pool := ThreadPoolExecutor()).shutdown()
    [result] = sitegraph.crawl_sites([serve({"/": page()})], executor=pool)
    assert "stopped taking tasks" in result.failure


def test_a_crawl_that_is_killed_dies_alone(serve):
    def kill_the_visitor(_):
        port = int(doomed.split(":")[2].strip("/"))
        for child in psutil.Process().children():
            if any(each.raddr and each.raddr.port == port for each in child.net_connections()):
                child.kill()

    doomed = serve({"/": kill_the_visitor})
    lost, other = sitegraph.crawl_sites([doomed, serve({"/": page()})])
    assert (lost.failure[:18], other.pages) == ("The crawl was lost", 1)


def test_each_site_gets_only_its_own_login(serve):
    by_config, by_url = serve({"/": page()}), serve({"/": page()})
    sitegraph.crawl_sites([by_config, by_url.replace("//", "//c:d@")], auth={by_config: "a:b"})
    assert [url.requests[-1].headers["Authorization"] for url in (by_config, by_url)] == ["Basic YTpi", "Basic Yzpk"]
    with pytest.raises(sitegraph.SitegraphError, match="every site"):
        sitegraph.crawl_sites([by_config], auth={"re:https?://.*": "a:b"})


def test_a_config_may_not_name_a_program_to_run(cli):
    Path("sitegraph.toml").write_text('browser = "./theirs"')
    assert "may not name the browser" in cli("crawl", "--sites", "clients.txt").error


def test_outputs_and_inputs_are_kept_apart(folder):
    built = folder({"index.html": page()}, "built")
    folder({"summary.txt": "from an earlier run"}, "a.example")
    Path("clients.txt").write_text("a.example\nbuilt\nhttp://a.example/\nsites.csv")
    clients = entries_of(read_list(Path("clients.txt")), Path())
    assert [client.name for client in clients[:2]] == ["https://a.example/", str(built)]
    assert [str(client.folder) for client in clients] == ["a.example", "built-2", "a.example-2", "sites.csv-2"]


def test_one_clients_password_reaches_no_other_and_no_output(serve, cli):
    private, other = serve({"/": page()}), serve({"/": page()})
    Path("clients.txt").write_text(f"{private.replace('//', '//me:s3cr3t@')}\n{other}\nme:s3cr3t@")
    for flags in (["--auth", "me:x"], ["--header", "X-Key: x"], ["--cookie", "id=1"]):
        assert "every site" in cli("crawl", "--sites", "clients.txt", *flags).error
    out = cli("crawl", "--sites", "clients.txt").out
    assert [any(r.headers["Authorization"] for r in url.requests) for url in (private, other)] == [True, False]
    assert "s3cr3t" not in out + "".join(f"{f}{f.read_bytes()}" for f in Path("sites").rglob("*") if f.is_file())


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["example.com"], "one site"),
        (["--text"], "plain file name"),
        (["--svg", "../a.svg"], "plain file name"),
        (["--text", "summary.txt"], "a file of its own"),
    ],
)
def test_what_is_about_one_site_is_refused(cli, flags, words):
    assert words in cli("crawl", *flags, "--sites", "clients.txt").error


@pytest.mark.parametrize(
    "content",
    [
        b"# clients\r\n\r\n  a.example  \r\nhttps://b.example/docs/  # the manual\r\n",
        "Kunden 2027\n\nName;Website;Mail\nMüller;a.example;m@a.example\nB.com;https://b.example/docs/;".encode(
            "cp1252"
        ),
        'Client\tURL\n"A, Inc"\ta.example\nB\t"https://b.example/docs/"\n'.encode("utf-16"),
        b'Client,Web site\nA.com,a.example\n"Shop #2, ""B""",https://b.example/docs/',
        b"a.example # not this, https://old.example/\nhttps://b.example/docs/",
    ],
)
def test_lists_as_people_keep_them(content):
    assert sites_in(content, lambda _: False) == ["a.example", "https://b.example/docs/"]


@pytest.mark.parametrize("url", ["https://me:a,b;c|d@a.example/", "https://a.example/#top"])
def test_a_url_is_not_cut(url):
    assert sites_in(f"{url},note".encode(), lambda _: False) == [url]


@pytest.mark.parametrize(("content", "words"), [(b"PK\x03\x04", "is damaged"), (b"a.example\n~\0", "neither text")])
def test_a_file_that_is_no_list(content, words):
    Path("clients.txt").write_bytes(content)
    with pytest.raises(sitegraph.SitegraphError, match=words):
        read_list(Path("clients.txt"))


def test_a_host_with_a_combining_accent():
    assert sites_in("Client,mu\u0308ller.example".encode(), lambda _: False) == ["mu\u0308ller.example"]
