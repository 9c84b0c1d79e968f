"""Pages of the baseline that have gone."""

from collections.abc import Iterable, Iterator

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.finding import Finding, Severity

REMOVED_PAGE = Check(
    "removed-page", Severity.WARNING, order=45, noun="removed page", edit="Redirect or restore {}",
    why="It was published, so bookmarks, search results and other sites' links now lead to an error.",
    remedy="Redirect it to the page that replaced it, or write the baseline anew if it is meant to go.",
    can_run=lambda _: False, can_pass=lambda _: False,  # the audit runs it, if it has a baseline
)  # fmt: skip


@REMOVED_PAGE
def removed_pages(site: Context, former: Iterable[str] = ()) -> Iterator[Finding]:
    """`former` are the paths that the site once had. Each must have been asked for, by a crawl that ran to its end."""
    for path in former if site.coverage.complete else ():
        url = site.crawl.scope.origin + path
        answer = site.links.broken.get(site.urls.ids.get(url, -1))
        if answer and answer.status in (404, 410) and site.graph.is_inside(site.urls.ids[url]):
            yield Finding(url, answer.detail, check=REMOVED_PAGE.name, severity=Severity.WARNING, status=answer.status)


def unasked(site: Context, former: Iterable[str]) -> int:
    """How many of them there is no answer for."""
    return sum(site.urls.ids.get(site.crawl.scope.origin + path) not in site.crawl.records for path in former)
