"""One site's crawl as a task: on this machine, or on one that has none of our files and none of our environment."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sitegraph.api.crawling import crawl
from sitegraph.batch.cancellation import Stop
from sitegraph.batch.sites import SiteEntry, logins_for
from sitegraph.errors import OptionError, SitegraphError, StartError
from sitegraph.model.crawl import Crawl
from sitegraph.options.table import Options, flag_of
from sitegraph.processes import start_workers
from sitegraph.store import history

_FILES = ("ca_file", "cookie_file")


class Outcome(NamedTuple):
    """With neither a crawl nor a failure, it was stopped before its first page."""

    crawl: Crawl | None = None
    saved_as: Path | None = None
    failure: str = ""


class SharedSettings(NamedTuple):
    """What all the sites of a run share."""

    options: Options
    given: frozenset[str]  # the names of the controls that were given, which outrank a refreshed crawl's
    save: bool
    refresh: bool

    def controls_for(self, entry: SiteEntry) -> dict[str, Any]:
        """As they were read here, with each `${NAME}` filled in."""
        controls = {name: getattr(self.options, name) for name in self.given - {"scheduler"}}
        return controls | {"auth": logins_for(entry, self.options), "workers": 0}  # other cores have other sites

    def files(self) -> dict[str, bytes]:
        """The content of each file that a control names."""
        files = {}
        for name in _FILES:
            if path := getattr(self.options, name):
                try:
                    files[name] = Path(path).read_bytes()
                except OSError as error:
                    raise OptionError(f"Cannot read {path}: {error.strerror}. Check {flag_of(name)}.") from None
        return files


def crawl_here(entry: SiteEntry, job: SharedSettings, stop: Stop) -> Outcome:
    """In a process of its own, which needs no share of our GIL and can die alone. It is saved as it runs."""
    crawls = entry.folder / history.FOLDER
    earlier = next(history.saved(entry.name, crawls), None) if job.refresh else None
    path = history.new_path(entry.name, crawls) if job.save else None
    controls = job.controls_for(entry) | {"save": path, "refresh": earlier}
    try:
        with start_workers(1)[0] as process:
            return process.submit(_crawl, entry.source, controls, stop).result()
    finally:
        with suppress(OSError):  # a folder with anything else in it stays
            if [file.name for file in crawls.iterdir()] == [".gitignore"]:
                (crawls / ".gitignore").unlink()
                crawls.rmdir()
                entry.folder.rmdir()


def crawl_there(source: str, controls: Mapping[str, Any], stop: Stop, files: Mapping[str, bytes]) -> Outcome:
    with TemporaryDirectory(prefix="sitegraph-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        local = {name: Path(folder, name) for name in files}
        outcome = _crawl(source, {**controls, **local, "browser": None}, stop)  # the worker finds its own
    if outcome.crawl and "ca_file" in files:
        # For --resume and --refresh, which run at home.
        outcome.crawl.options = replace(outcome.crawl.options, ca_file=controls["ca_file"])
    return outcome


def _crawl(source: str, controls: Mapping[str, Any], stop: Any) -> Outcome:
    """A failure is returned: Dask would log a raised one on the worker."""
    try:
        site = crawl(source, stop=stop, progress=False, **controls)
    except SitegraphError as error:
        return Outcome(failure="" if isinstance(error, StartError) and stop.is_set() else str(error))
    return Outcome(site._crawl, site.path)
