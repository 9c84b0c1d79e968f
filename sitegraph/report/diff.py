"""The comparison of two crawls, for a terminal, as Markdown, as JSON or as a map."""

import json
from collections.abc import Callable, Iterator

from sitegraph.audit.crawl_pair import Side, differing_controls
from sitegraph.audit.finding import Finding
from sitegraph.diff import Cause, Changes
from sitegraph.diff.changes import Change
from sitegraph.diff.facts import FactChange
from sitegraph.errors import OutputError
from sitegraph.graph.kinds import kinds_of
from sitegraph.options.table import flag_of
from sitegraph.report import formats
from sitegraph.report.job import DiffJob
from sitegraph.report.json import finding_as_dict, inert
from sitegraph.report.markdown import code
from sitegraph.words import clip, count, described, printable

_EDITS = {
    "removed-link": "removing the link {source} -> {target}",
    "added-link": "adding the link {source} -> {target}",
    "changed-redirect": "changing where {source} leads",
    "broken-page": "breaking the page {target}",
    "restored-page": "restoring the page {target}",
}
_EFFECTS = {
    "cut-off": "cut off {}",
    "deeper": "pushed {} deeper",
    "reached": "brought in {}",
    "nearer": "brought {} nearer",
}
_FACTS_NOT_COMPARED = "Not compared: not known for certain in both crawls"


class Diff(Changes):
    """What changed from one crawl to another. `print()` it, or read its lists."""

    def __str__(self) -> str:
        return self.to_text()

    __repr__ = __str__  # for a notebook cell

    def to_text(self, most: int = 10) -> str:
        """The first `most` items of each kind."""
        lines = [self._heading(printable)]
        for title, items in self._sections(printable):
            lines += ["", f"{title} ({len(items):,})", *(f"  {item}" for item in _first(items, most))]
        return "\n".join(lines) + "\n"

    def to_markdown(self, most: int = 50) -> str:
        lines = [f"## {self._heading(code)}"]
        for title, items in self._sections(code):
            lines += ["", f"### {title} ({len(items):,})", "", *(f"- {item}" for item in _first(items, most))]
        return "\n".join(lines) + "\n"

    def to_json(self) -> str:
        """Everything, with whole URLs."""
        crawls = {"old": self._old, "new": self._new}
        data = {
            **{
                name: {
                    "start": s.crawl.urls[s.graph.start],
                    "began": s.crawl.began,
                    "complete": s.audit.coverage.complete,
                }
                for name, s in crawls.items()
            },
            "causes": [cause._asdict() | {"text": self._sentence(cause, printable)} for cause in self.causes],
            "fact_changes": [
                each._asdict() | {"pages": [page._asdict() for page in each.pages], "text": self._told(each, printable)}
                for each in self.fact_changes
            ],
            "facts_not_compared": self.facts_not_compared,
            "added": self.added,
            "gone": self.gone,
            "moved": [{"old": change.old, "new": change.new} for change in self.moved],
            "cut_off": self.cut_off,
            "not_compared": self.not_compared,
            "other_changes": self.other_changes,
            "status_changes": [change._asdict() for change in self.status_changes],
            "depth_changes": [change._asdict() for change in self.depth_changes],
            "new_findings": [finding_as_dict(self._new.graph, each) for each in self.new_findings],
            "fixed_findings": [finding_as_dict(self._old.graph, each) for each in self.fixed_findings],
            "findings_not_compared": [
                {"only_in": name, **finding_as_dict(crawls[name].graph, each)}
                for name, findings in self.findings_not_compared.items()
                for each in findings
            ],
        }
        return inert(json.dumps(data, indent=1, ensure_ascii=False)) + "\n"

    def render(self, format: str = "svg") -> bytes:
        """The map with what was added, removed, moved and cut off, as "svg", "png", "pdf" or "dot"."""
        if not isinstance(format, str) or format not in (*formats.PICTURES, "dot"):
            raise OutputError(f"A diff cannot be drawn as {described(format)}. Choose svg, png, pdf or dot.")
        job = DiffJob(self, self._old, self._new)
        return b"".join(formats.named("tree-dot" if format == "dot" else format).make(job))

    def _heading(self, quote: Callable[[str], str]) -> str:
        old, new = (side.crawl.began[:16].replace("T", " ") for side in (self._old, self._new))
        had, has = map(self._content_in, (self._old, self._new))
        sizes = f"{had:,} -> {count(has, 'page')}"
        verdict = "" if any(title != _FACTS_NOT_COMPARED for title, _ in self._sections(quote)) else ", no changes"
        if verdict and self.facts_not_compared:
            verdict += " seen"
        if others := len(self.other_changes):
            verdict += " to content" if verdict else ""
            verdict += f"; {count(others, 'page')} other than content changed"
        if others := len(self.not_compared) - len(self._content_not_compared()):
            verdict += f"; {count(others, 'page')} other than content not compared"
        flags = ", ".join(map(flag_of, differing_controls(self._old.crawl, self._new.crawl)))
        caveat = f". The crawls differ in {quote(flags)}, so some changes may not be the site's" if flags else ""
        when = f"at {new}" if old == new else f"from {old} to {new}"
        site = self._new.graph.site_name + (f" ({self._cut})" if self._cut else "")
        return f"{quote(site)} {when} UTC: {sizes}{verdict}{caveat}"

    def _content_in(self, side: Side) -> int:
        content = kinds_of(side.graph).content
        return len(set(content).intersection(self._cut.pages(side.graph)) if self._cut else content)

    def _told(self, group: FactChange, quote: Callable[[str], str]) -> str:
        """As in `302 posts changed title, such as /a: "A" -> "B"`."""
        first, short = group.pages[0], self._new.crawl.scope.short
        what = group.change + (f" {quote(group.fact.removeprefix('fields.'))}" if "." in group.fact else "")
        segment = group.segment if group.segment.replace(" ", "").isalpha() else quote(group.segment)
        told = f"{quote(short(first.url))} {what}"
        if len(group.pages) > 1:
            told = f"{len(group.pages):,} {segment} {what}, such as {quote(short(first.url))}"
        if group.fact == "noindex":
            return told
        spell = short if group.fact in ("canonical", "parent") else '"{}"'.format
        old, new = (quote(spell(clip(str(value), 120))) if value else "none" for value in first[1:])
        return f"{told}: {old} -> {new}"

    def _content_not_compared(self) -> list[str]:
        return [url for url in self.not_compared if not (self._old.is_aside(url) or self._new.is_aside(url))]

    def told_causes(self, quote: Callable[[str], str] = printable) -> list[str]:
        return [self._sentence(cause, quote) for cause in self.causes]

    def _sentence(self, cause: Cause, quote: Callable[[str], str]) -> str:
        source, target = (quote(self._new.crawl.scope.short(url)) for url in (cause.source, cause.target))
        edit = _EDITS[cause.edit].format(source=source, target=target)
        return f"{edit} {_EFFECTS[cause.effect].format(count(len(cause.pages), 'page'))}"

    def _sections(self, quote: Callable[[str], str]) -> Iterator[tuple[str, list[str]]]:
        def name(url: object) -> str:
            return quote(self._new.crawl.scope.short(str(url)))

        def change(each: Change) -> str:
            old, new = ("no answer" if value is None else value for value in each[1:])
            return f"{name(each.url)}  {old} -> {new}"

        def findings(listed: list[Finding], side: Side) -> list[str]:
            return [f"{each.check}  {name(side.renamed(each.url))}  {quote(each.detail)}" for each in listed]

        moved = {each.url for each in self.moved}
        # A temporary redirect says more than the move does.
        statuses = [each for each in self.status_changes if not (each.url in moved and each.new in (301, 308))]
        leads = "leads" if self._new.audit.coverage.is_whole else "was seen to lead"
        sections = {
            "Page details changed": [self._told(each, quote) for each in self.fact_changes],
            "Causes": self.told_causes(quote),
            "New findings": findings(self.new_findings, self._new),
            "Fixed findings": findings(self.fixed_findings, self._old),
            "Findings not compared: not seen to be fixed": findings(self.findings_not_compared["old"], self._old),
            "Findings not compared: not seen to be new": findings(self.findings_not_compared["new"], self._new),
            "Gone": list(map(name, self.gone)),
            f"Cut off: no path of links {leads} to them now": list(map(name, self.cut_off)),
            "Moved": [f"{name(each.old)} -> {name(each.new)}" for each in self.moved],
            "Added": list(map(name, self.added)),
            "Status changed": list(map(change, statuses)),
            "Depth changed": list(map(change, self.depth_changes)),
            "Not compared: one crawl never visited them": list(map(name, self._content_not_compared())),
            _FACTS_NOT_COMPARED: [
                f"{quote(fact)} of {count(len(urls), 'page')}" for fact, urls in self.facts_not_compared.items()
            ],
        }
        return ((title, items) for title, items in sections.items() if items)


def _first(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most else [*items[: most - 1], f"and {len(items) - most + 1:,} more (see --json)"]
