"""Every output format by name. Each module is imported when its format is asked for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from sitegraph import draw
from sitegraph.audit import Audit
from sitegraph.audit.text import PageText
from sitegraph.errors import OptionError, OutputError
from sitegraph.graph.lookup import find_folder, find_url
from sitegraph.graph.site import SiteGraph
from sitegraph.words import did_you_mean

Chunks = Iterable[bytes]


@dataclass(frozen=True)
class Job:
    """What an output is made from."""

    graph: SiteGraph
    audit: Audit
    style: draw.Style
    fail_on: str
    skip_repeated: bool
    skip_asides: bool

    @classmethod
    def of(
        cls,
        graph: SiteGraph,
        audit: Audit,
        *,
        view: str | None = None,
        focus: str | None = None,
        max_nodes: int | None = None,
        color: str | None = None,
        fail_on: str | None = None,
        skip_repeated: bool = False,
        skip_asides: bool = False,
        **unknown: object,
    ) -> Self:
        """From options as a user gives them."""
        for name in unknown:
            known = cls.of.__kwdefaults__ or ()
            hint = did_you_mean(name, known) or f" Choose from {', '.join(known)}."
            raise OptionError(f"There is no option named {name}.{hint}")
        if focus is not None:
            focus = url if (url := find_url(graph, focus)) in graph.crawl.urls.ids else find_folder(graph, focus)
        style = draw.Style(view, focus, max_nodes, color)
        return cls(graph, audit, style, fail_on or "error", skip_repeated, skip_asides)


def chunks(job: Job, format: str) -> Chunks:
    """A picture or a report is made at once, so that its failure spoils no file. Lists are streamed."""
    if format not in _FORMATS:
        hint = did_you_mean(format, _FORMATS) or f" Choose one of {', '.join(_FORMATS)}."
        raise OutputError(f"There is no format {format!r}.{hint}")
    return _FORMATS[format](job)


def files(job: Job, format: str, path: Path) -> Iterable[tuple[Path, Chunks]]:
    """Most formats fill the one file. Use up each before asking for the next."""
    if format == "csv":
        from sitegraph.report import csv_export

        return csv_export.files(job.graph, job.audit, path)
    if format == "xml-sitemap":
        from sitegraph.report import xml_sitemap

        return xml_sitemap.files(job.graph, path).items()
    return [(path, chunks(job, format))]


def _report(name: str) -> Any:
    return import_module(f"sitegraph.report.{name}")


def _text(job: Job) -> Chunks:
    urls = job.graph.crawl.urls
    for page in job.graph.pages:
        yield ("\n  ".join(urls[url] for url in (page, *job.graph.hyperlinks(page))) + "\n").encode()


def _dot(job: Job) -> Chunks:
    """With nothing said of a picture, DOT is data for other tools."""
    return [draw.whole_source(job.graph).encode()] if job.style == draw.Style() else chunks(job, "tree-dot")


def _xml_sitemap(job: Job) -> Chunks:
    (_, whole), *parts = files(job, "xml-sitemap", Path("sitemap.xml"))
    if parts:
        raise OutputError("This XML sitemap takes several files. Give it a file name.")
    return whole


def _page_text(job: Job) -> Chunks:
    kept = {"repeated": not job.skip_repeated, "asides": not job.skip_asides}
    lines: Chunks = _report("text_export").chunks(job.graph, PageText(job.graph), **kept)
    return lines


_FORMATS: dict[str, Callable[[Job], Chunks]] = {
    "text": _text,
    "svg": lambda job: [draw.picture(job.graph, job.audit, job.style, "svg")],
    "png": lambda job: [draw.picture(job.graph, job.audit, job.style, "png")],
    "pdf": lambda job: [draw.picture(job.graph, job.audit, job.style, "pdf")],
    "tree-dot": lambda job: [draw.source(job.graph, job.audit, job.style).encode()],
    "dot": _dot,
    "html": lambda job: [_report("html").report(job.graph, job.audit, job.style).encode()],
    "json": lambda job: map(str.encode, _report("json_export").chunks(job.graph, job.audit)),
    "csv": lambda job: _report("csv_export").chunks(job.graph, job.audit),
    "graphml": lambda job: _report("graphml").chunks(job.graph, job.audit),
    "markdown": lambda job: _report("markdown").chunks(job.graph, job.audit),
    "junit": lambda job: _report("junit").chunks(job.graph, job.audit, job.fail_on),
    "annotations": lambda job: (f"{line}\n".encode() for line in _report("annotations").lines(job.graph, job.audit)),
    "xml-sitemap": _xml_sitemap,
    "extract-text": _page_text,
}
