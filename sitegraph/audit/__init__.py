"""From a graph to findings."""

from collections import Counter
from functools import cached_property

from sitegraph.audit.findings import CHECKS, Finding
from sitegraph.audit.links import broken_anchors, failed_targets
from sitegraph.audit.orphans import unreached
from sitegraph.graph.coverage import coverage
from sitegraph.graph.site import SiteGraph
from sitegraph.words import count


class Audit:
    """What is wrong with a site, and how deep its pages lie."""

    def __init__(self, graph: SiteGraph) -> None:
        self._graph = graph
        self.coverage = coverage(graph)
        lost = unreached(graph, self.coverage)
        order = list(CHECKS)
        #: Every finding: by check, then the most linked first.
        self.findings: list[Finding] = sorted(
            [*failed_targets(graph), *broken_anchors(graph), *lost.findings],
            key=lambda finding: (order.index(finding.check), -len(finding.sources), finding.url),
        )
        #: Known pages that are meant to have no links to them, such as `404.html`.
        self.unlinked: list[str] = lost.on_purpose
        #: False when nothing but links says which pages exist. Then no orphans is no good news.
        self.can_detect_orphans: bool = bool(graph.crawl.known)

    def of(self, check: str) -> dict[str, Finding]:
        """The findings of one check, by URL."""
        return {finding.url: finding for finding in self.findings if finding.check == check}

    @property
    def broken_links(self) -> dict[str, Finding]:
        """Each broken URL with its finding. Anchors are in `of("broken-anchor")`."""
        return self.of("broken-link")

    @property
    def orphans(self) -> dict[str, Finding]:
        """Each known page that certainly has no path of links from the start page."""
        return self.of("orphan-page")

    @property
    def not_reached(self) -> dict[str, Finding]:
        """Each known page that no link led to, in a crawl that could not see every link."""
        return self.of("not-reached")

    @cached_property
    def depths(self) -> dict[str, int]:
        """The fewest clicks from the start page to each page that has a path."""
        urls, depths = self._graph.crawl.urls, self._graph.depths
        return {urls[page]: depths[page] for page in self._graph.pages if page in depths}

    def __repr__(self) -> str:
        counts = Counter(finding.check for finding in self.findings)
        return f"<Audit: {', '.join(count(n, CHECKS[c].noun) for c, n in counts.items()) or 'no findings'}>"
