"""The public way to open a saved crawl."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from sitegraph.api import arguments
from sitegraph.api.config import open_config
from sitegraph.api.sitemap import File, Sitemap
from sitegraph.api.tidying import TidiedSitemap
from sitegraph.audit import Audit
from sitegraph.audit.baseline import Baseline, baseline_of
from sitegraph.audit.overrides import Overrides
from sitegraph.errors import OptionError
from sitegraph.graph.cuts import Names
from sitegraph.graph.details import with_details
from sitegraph.graph.lookup import find_page
from sitegraph.graph.masked import masked_crawl
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.crawl import Crawl
from sitegraph.options.config import Config
from sitegraph.options.table import DETAIL_CONTROLS, SAVED_CRAWL_SETTINGS, Options, read_control
from sitegraph.report.columns import is_taken
from sitegraph.store import database, history
lazy from sitegraph.api import own_data
lazy from sitegraph.audit.baseline_files import read_json
lazy from sitegraph.parse import fields


@arguments.checked
def load(
    path: File | None = None,
    *,
    config: File | Config | None = None,
    baseline: File | Sitemap | None = None,
    exclude: str | Iterable[str] = (),
    section: Names = None,
    segment: Names = None,
    urls: Any = None,
    **controls: Any,
) -> Sitemap:
    """Open a saved crawl; by default the newest in `.sitegraph`. No request is made.

    The audit's controls, given here or in the TOML file `config`, replace those that the crawl was made with.
    The report's `client`, `author`, `logo` and `introduction` are never saved, and are given in the same way.
    `field`, `markup` and `keep_text` are read from the pages that it kept. `urls` adds lists and their visits.
    Findings that the `baseline` lacks are marked as new. Pages that match `exclude` are left out of every output,
    though their links still count for the depths, scores and orphans of the rest.
    `section` and `segment` are those of `Sitemap.cut`.

    >>> Sitemap.from_links({"/": ["/gone"]}, statuses={"/gone": 404}).save("example.db", overwrite=True)
    >>> load("example.db").audit(), load("example.db", ignore="broken-link /gone").audit()
    (<Audit: 1 broken link>, <Audit: no findings>)
    """
    opened = open_config(config) if config else None
    settings = opened.settings(SAVED_CRAWL_SETTINGS) if opened else {}
    for name in controls.keys() - SAVED_CRAWL_SETTINGS - DETAIL_CONTROLS:
        read_control(name, None)
        raise OptionError(f"{name} shapes a crawl, and this one is finished. Give it to sitegraph.crawl.")
    chosen = {name: read_control(name, value) for name, value in (settings | controls).items()}
    patterns = read_control("exclude", exclude)
    if isinstance(path, str) and path.startswith(("http://", "https://")):
        raise OptionError("A URL is no saved crawl. Crawl it, then name the saved file, or none for the newest.")
    file = history.newest() if path is None else Path(path)
    crawl = database.load(file)
    options = replace(crawl.options, **chosen)
    earlier = prepare_audit(options, baseline)
    crawl = (
        with_fields_if_possible(crawl, options)
        if DETAIL_CONTROLS.isdisjoint(controls)
        else with_details(crawl, options)
    )
    inputs = [*(opened.files if opened else ()), *([Path(baseline)] if isinstance(baseline, str | PathLike) else ())]
    if urls is not None:
        crawl = own_data.with_lists(crawl, urls)
    site = sitemap_of(crawl, file, earlier)._made_from(inputs)
    return (TidiedSitemap(site, patterns) if patterns else site).cut(section=section, segment=segment)


def with_fields_if_possible(crawl: Crawl, options: Options) -> Crawl:
    """A config's fields are no reason to refuse an old crawl, nor a new field to lose a resumed one."""
    try:
        return with_details(crawl, options)
    except OptionError as error:
        return replace(crawl, options=options, notes=[*crawl.notes, str(error)])


def sitemap_of(crawl: Crawl, file: Path | None, baseline: Baseline | None) -> Sitemap:
    """With a note on each parent that the user named in vain. That is no error: a short crawl may not reach it."""
    site = Sitemap(crawl, file, baseline)
    graph = site._graph
    for parent in dict.fromkeys(parent for _, parent in crawl.options.parents):
        try:
            find_page(graph, parent)
        except OptionError as error:
            graph.crawl = replace(graph.crawl, notes=[*graph.crawl.notes, f"A line of [parents] is unused. {error}"])
    return site


def prepare_audit(options: Options, baseline: File | Sitemap | None) -> Baseline | None:
    """Read the baseline, and raise whatever is wrong with the audit's settings before any work is done."""
    Overrides(options)
    for name, selector in options.field:
        if is_taken(name):
            raise OptionError(f"--field {name} has the name of one of our columns. Call it my_{name}, say.")
        fields.check(name, selector)
    if baseline is None:
        return None
    if isinstance(baseline, Sitemap):
        return _findings_of(baseline.path.name if baseline.path else "the baseline", baseline._crawl, options)
    file = arguments.path("baseline", baseline)
    try:
        return _findings_of(file.name, database.load(file), options) if database.is_database(file) else read_json(file)
    except OSError as error:
        remedy = f"--write-baseline {file} makes it"
        raise OptionError(f"Cannot read the baseline {file}: {error.strerror}. {remedy}.") from None


def _findings_of(name: str, crawl: Crawl, options: Options) -> Baseline:
    """Judged by today's settings, so that a change of these is not taken for a change of the site."""
    graph = SiteGraph(masked_crawl(replace(crawl, options=crawl.options.with_audit_of(options))))
    return baseline_of(name, graph, Audit(graph))
