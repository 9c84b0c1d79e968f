"""Tasks on a real Dask cluster, and on any other Executor."""

import csv
import os
import signal
import socket
import ssl
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
import trustme
from clusters import Dask
from conftest import Run
from processes import wait_until
from sites import Reply, links, page

import sitegraph


@pytest.fixture
def dask(tmp_path):
    yield (cluster := Dask(tmp_path / "dask"))
    cluster.close()


@pytest.fixture
def run(dask):
    return lambda *arguments: Run(*dask.outcome(dask.sitegraph("crawl", *arguments)))


@pytest.fixture
def shop(serve):
    """The way in is single file, so that a worker has room for /fatal."""
    items = {f"/{n}": links("/", f"/{n}#gone", "/missing") for n in range(20)}
    return serve({"/": links("/fatal"), "/fatal": links(*items), **items})


def facts(site):
    return dict(site), {url: (page.title, page.depth) for url, page in site.pages.items()}, site.audit().findings


def rows():
    return list(csv.DictReader(Path("sites/sites.csv").read_text("utf-8-sig").splitlines()))


def listed(*sites):
    Path("clients.txt").write_text("\n".join(sites))
    return "--sites", "clients.txt"


def test_a_cluster_parses_to_the_same_sitemap_and_adds_no_load(dask, shop):
    there = sitegraph.crawl(shop, scheduler=dask.start(), concurrency=1)
    assert {shop, shop + "fatal"} < dask.parsed
    assert (shop.most_at_once, len(shop.paths)) == (1, len(set(shop.paths)))
    assert facts(there) == facts(sitegraph.crawl(shop))
    assert len(there) == 22


@pytest.mark.parametrize(("victims", "alive"), [("worker", 1), ("workers", 0), ("scheduler", None)])
def test_a_death_part_way_changes_nothing(dask, run, shop, victims, alive):
    address = dask.start()
    dask.doom(victims)
    done = run(shop, "--scheduler", address, "--save", "there.db")
    assert (done.status, done.err) == (0, "")
    assert facts(sitegraph.load("there.db")) == facts(sitegraph.crawl(shop))
    assert (shop + "fatal" in dask.parsed) == (victims == "worker")
    assert sum(w.is_alive() for w in dask.workers) == alive if alive is not None else not dask.scheduler.is_alive()


def test_an_unreachable_scheduler(run, shop, dead):
    address = dead.replace("http", "tcp").rstrip("/")
    assert f"No Dask scheduler answers at {address}. Start one" in run(shop, "--scheduler", address).error
    assert "certificates" in run(*listed(shop), "--scheduler", address.replace("tcp", "tls")).error
    assert (shop.requests, Path("sites").exists()) == ([], False)


def test_a_port_that_is_no_schedulers(run, shop):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "No Dask scheduler" in run(shop, "--scheduler", f"127.0.0.1:{silent.getsockname()[1]}").error


@pytest.mark.parametrize(("workers", "words"), [(0, "has no worker. Start one"), (1, "has sitegraph 0.0.1. Install")])
def test_a_cluster_that_cannot_do_the_work(dask, run, shop, workers, words):
    assert words in run(shop, "--scheduler", dask.start(workers, version="0.0.1")).error


def test_a_missing_extra(cli, shop, dead, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "`cluster` extra" in cli("crawl", shop, "--scheduler", dead).error


def shut_down():
    (pool := ThreadPoolExecutor()).shutdown()
    return pool


@pytest.mark.parametrize("make", [ThreadPoolExecutor, lambda: ProcessPoolExecutor(1, get_context("spawn")), shut_down])
def test_any_executor(shop, make):
    with make() as pool:
        submitted, submit = [], pool.submit
        pool.submit = lambda *task: submitted.append(task) or submit(*task)
        assert facts(sitegraph.crawl(shop, executor=pool)) == facts(sitegraph.crawl(shop))
        assert submitted
        assert make is shut_down or submit(abs, -1).result() == 1  # it is the caller's to shut down


def test_what_is_no_executor(shop):
    with pytest.raises(sitegraph.SitegraphError, match=r"must be a concurrent\.futures\.Executor, not int"):
        sitegraph.crawl(shop, executor=4)


def test_a_site_a_task_and_neither_a_failure_nor_a_killed_worker_stops_another(dask, run, shop, serve, dead, folder):
    address, other, built = dask.start(), serve({"/": page()}), folder({"index.html": page()})
    dask.doom("worker")
    done = run(*listed(dead, shop, other, built.name), "--scheduler", address, "--retries", 0)
    assert (done.status, done.err) == (2, "")
    assert [row["pages"] for row in rows()] == ["", "22", "1", "1"]
    assert "connection refused" in rows()[0]["failure"]
    assert facts(sitegraph.load(rows()[1]["saved_as"])) == facts(sitegraph.crawl(shop))
    assert {url.split("/")[2] for url in dask.parsed} == {shop.split("/")[2], other.split("/")[2]}  # not the folder
    assert sum(worker.is_alive() for worker in dask.workers) == 1


@pytest.mark.parametrize("victims", ["workers", "scheduler"])
def test_sites_that_were_done_outlive_the_cluster(dask, run, shop, serve, victims):
    address = dask.start(1)
    dask.doom(victims)
    done = run(*listed(serve({"/": page()}), shop, serve({"/": page()})), "--scheduler", address, "--workers", 1)
    assert (done.status, done.err) == (2, "")
    assert [(row["pages"], row["failure"][:19]) for row in rows()] == [("1", ""), *[("", "The cluster stopped")] * 2]


def test_a_worker_needs_none_of_our_files_or_variables(dask, run, serve, monkeypatch):
    def delete_files(_):
        for name in ("ca.pem", "cookies.txt"):
            Path(name).unlink()
        return page()

    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path("ca.pem")
    first, private, address = serve({"/": delete_files}), serve({"/": page()}, tls=tls), dask.start(1)
    Path("cookies.txt").write_text("127.0.0.1\tFALSE\t/\tTRUE\t0\tid\t7\n")
    Path("sitegraph.toml").write_text(f'auth = {{ "{private}" = "me:${{PASSWORD}}" }}')
    monkeypatch.setenv("PASSWORD", "s3cr3t")
    flags = ("--ca-file", "ca.pem", "--cookie-file", "cookies.txt", "--workers", 1, "--config", "sitegraph.toml")
    assert run(*listed(first, private), "--scheduler", address, *flags).status == 0
    headers = private.requests[-1].headers
    assert (headers["Authorization"], headers["Cookie"]) == ("Basic bWU6czNjcjN0", "id=7")
    assert "s3cr3t" not in dask.log


@pytest.fixture
def slow(serve):
    return serve({"/": links("/a"), "/a": Reply(page(), delay=60)})


def test_ctrl_c_keeps_what_the_cluster_has_parsed(dask, slow):
    process = dask.sitegraph("crawl", slow, "--scheduler", dask.start(1), "--save", "part.db")
    wait_until(lambda: "/a" in slow.paths)
    os.kill(process.pid, signal.SIGINT)
    assert dask.outcome(process)[::2] == (130, "")
    assert list(sitegraph.load("part.db")) == [slow]


@pytest.mark.parametrize("is_on_cluster", [True, False])
def test_ctrl_c_ends_each_site_with_what_it_has(dask, slow, serve, is_on_cluster):
    later, where = serve({"/": page()}), ("--scheduler", dask.start(1)) if is_on_cluster else ()
    process = dask.sitegraph("crawl", *listed(slow, later), "--workers", 1, "--json", *where)
    wait_until(lambda: "/a" in slow.paths)
    os.kill(process.pid, signal.SIGINT)
    assert dask.outcome(process)[::2] == (130, "")
    assert [(row["pages"], row["stopped_by"]) for row in rows()] == [("1", "interrupted"), ("", "interrupted")]
    assert [file.parent.name for file in Path("sites").glob("*/*.json")] == [slow.split("/")[2].replace(":", "_")]
    assert later.requests == []
