"""Every output format by name. Each module is imported when its format is asked for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Self

from sitegraph import draw
from sitegraph.audit import Audit
from sitegraph.errors import OptionError, OutputError
from sitegraph.graph.lookup import find_folder, find_url
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import PageText
from sitegraph.report import marks
from sitegraph.report.files import is_stream
from sitegraph.words import did_you_mean

Chunks = Iterable[bytes]
Files = Iterable[tuple[Path, Chunks]]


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


class Format(NamedTuple):
    make: Callable[[Job], Chunks]
    is_ours: marks.Recogniser  # whether a file is one that this release or an earlier one made
    spread: Callable[[Job, Path], Files] | None = None  # if it may take several files
    beside: Callable[[Path], list[Path]] = lambda _: []  # those of them that are known before the crawl


def named(format: str) -> Format:
    if format not in _FORMATS:
        hint = did_you_mean(format, _FORMATS) or f" Choose one of {', '.join(_FORMATS)}."
        raise OutputError(f"There is no format {format!r}.{hint}")
    return _FORMATS[format]


def chunks(job: Job, format: str) -> Chunks:
    """A picture or a report is made at once. Lists are streamed."""
    return named(format).make(job)


def files(job: Job, format: str, path: Path) -> Files:
    """Most formats fill the one file, and nothing goes beside a pipe. Use up each before asking for the next."""
    spread = named(format).spread
    return spread(job, path) if spread and not is_stream(path) else [(path, chunks(job, format))]


def _report(name: str) -> Any:
    return import_module(f"sitegraph.report.{name}")


def _text(job: Job) -> Chunks:
    urls = job.graph.crawl.urls
    for page in job.graph.pages:
        yield ("\n  ".join(urls[url] for url in (page, *job.graph.hyperlinks(page))) + "\n").encode()


def _picture(job: Job, format: str) -> bytes:
    return draw.picture(job.graph, job.audit, job.style, format)


def _xml(document: Chunks) -> Chunks:
    return marks.after_first_line(marks.XML_MARK, document)


def _tree_dot(job: Job) -> Chunks:
    return marks.after_first_line(marks.DOT_MARK, [draw.source(job.graph, job.audit, job.style).encode()])


def _dot(job: Job) -> Chunks:
    """With nothing said of a picture, DOT is data for other tools."""
    if job.style != draw.Style():
        return _tree_dot(job)
    return marks.after_first_line(marks.DOT_MARK, [_report("dot").whole_source(job.graph).encode()])


def _xml_sitemap_files(job: Job, path: Path) -> Files:
    return [(file, _xml(document)) for file, document in _report("xml_sitemap").files(job.graph, path).items()]


def _xml_sitemap(job: Job) -> Chunks:
    (_, whole), *parts = _xml_sitemap_files(job, Path("sitemap.xml"))
    if parts:
        raise OutputError("This XML sitemap takes several files. Give it a file name.")
    return whole


def _page_text(job: Job) -> Chunks:
    kept = {"repeated": not job.skip_repeated, "asides": not job.skip_asides}
    lines: Chunks = _report("page_text").chunks(job.graph, PageText(job.graph), **kept)
    return lines


def _is_xml(*unmarked: bytes) -> marks.Recogniser:
    """With our mark after its declaration, or in one of the forms that it had before it was marked."""
    return marks.starts_like(rb"<\?xml .*\n(?:%s)" % b"|".join((marks.XML_MARK, *unmarked)))


_is_dot = marks.starts_like(
    rb"digraph sitegraph \{\n" + marks.DOT_MARK,
    rb"digraph sitegraph \{\ngraph \[.* pad=0.4 outputorder=edgesfirst",
    rb"digraph sitegraph \{\nrankdir=LR\nnode \[shape=box\]\nn0 \[label=",
)

_FORMATS = {
    "text": Format(_text, marks.starts_like(rb"\w+://\S+\n(?:  \S+:\S+\n|\Z)")),
    "svg": Format(
        lambda job: _xml([_picture(job, "svg")]),
        _is_xml(
            rb"<!DOCTYPE svg [^>]*>\n<!-- Generated by graphviz [^>]*>\n<!-- Title: sitegraph Pages: 1 -->",
            # Unless told not to, matplotlib puts a date after the type.
            rb"<!DOCTYPE svg [^>]*>\n(?:.*\n){4} *<dc:type .*\n *<dc:format>.*\n.*\n.*\n *<dc:title>Matplotlib ",
        ),
    ),
    "png": Format(lambda job: [marks.marked_png(_picture(job, "png"))], marks.is_our_png),
    "pdf": Format(lambda job: [marks.marked_pdf(_picture(job, "pdf"))], marks.is_our_pdf),
    "tree-dot": Format(_tree_dot, _is_dot),
    "dot": Format(_dot, _is_dot),
    "html": Format(
        lambda job: [_report("html").report(job.graph, job.audit, job.style).encode()],
        marks.starts_like(
            rb'<!DOCTYPE html>\n(?:.*\n){3}<meta name="generator" content="sitegraph">',
            rb"<!DOCTYPE html>\n(?:.*\n){9}<style>\n:root \{ --ramp-1: .* --orphan: ",
        ),
    ),
    "json": Format(
        lambda job: map(str.encode, _report("json").chunks(job.graph, job.audit)),
        marks.has_keys(b"start", b"began", b"stopped_by", b"can_detect_orphans"),
    ),
    "csv": Format(
        lambda job: _report("csv").chunks(job.graph, job.audit),
        lambda path: _report("csv").is_table(path),
        spread=lambda job, path: _report("csv").files(job.graph, job.audit, path),
        beside=lambda path: _report("csv").siblings(path),
    ),
    "graphml": Format(
        lambda job: _xml(_report("graphml").chunks(job.graph, job.audit)),
        _is_xml(rb'<graphml .*\n<key id="complete" .*\n<key id="in_template" '),
    ),
    "markdown": Format(
        lambda job: _report("markdown").chunks(job.graph, job.audit),
        marks.starts_like(rb"## sitegraph: .*\n\n(?:.*\n){0,12}Pages by clicks from the start: "),
    ),
    "junit": Format(
        lambda job: _xml(_report("junit").chunks(job.graph, job.audit, job.fail_on)),
        _is_xml(rb'<testsuites>\n *<testsuite name="sitegraph .*\n *<testcase classname="sitegraph.crawl"'),
    ),
    "annotations": Format(
        lambda job: (f"{line}\n".encode() for line in _report("github").lines(job.graph, job.audit)),
        marks.starts_like(rb"::(?:error|warning|notice) "),
    ),
    "xml-sitemap": Format(
        _xml_sitemap,
        _is_xml(
            rb'(?:<!-- Incomplete: .*\n)?<(?:urlset|sitemapindex) xmlns="[^"]*">\n'
            rb"<(?:url|sitemap)><loc>[^<]*</loc>(?:<lastmod>[\d-]{10}</lastmod>)?</(?:url|sitemap)>\n"
        ),
        spread=_xml_sitemap_files,
    ),
    "extract-text": Format(_page_text, marks.has_keys(b"url", b"title", b"words", b"blocks")),
}
