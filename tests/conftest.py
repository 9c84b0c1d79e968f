import os
import socket
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from sites import Server

from sitegraph.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in an empty folder, without the machine's proxies, netrc and CI settings."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name in ("NETRC", "GITHUB_ACTIONS", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def serve():
    """Start a site and get its root URL. A second site on `localhost` is another host."""
    servers = []

    def start(routes, address="127.0.0.1", tls=None):
        servers.append(Server(routes, address, tls))
        return servers[-1].url

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def dead():
    """The URL of a port that is ours and refuses connections."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}/"


@pytest.fixture
def folder(tmp_path):
    """Write a built site and get its path."""

    def build(files, name="site"):
        (tmp_path / name).mkdir()
        for path, content in files.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content, encoding="utf-8")
        return tmp_path / name

    return build


@pytest.fixture
def sample():
    """The folder of the sample site."""
    return Path(__file__).parents[1] / "samples" / "site"


@pytest.fixture(params=["curl", "requests"])
def http(request):
    return request.param


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr("sitegraph.crawler.http.client._FIRST_BACKOFF", 0.01)
    monkeypatch.setattr("sitegraph.crawler.http.outages._FIRST_PAUSE", 0.01)
    monkeypatch.setattr("sitegraph.crawler.http.outages.PATIENCE", 0.2)


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def error(self):
        """The one line of a command that could not run."""
        assert (self.status, self.out, len(self.err.splitlines())) == (2, "", 1), self
        return self.err


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return run
