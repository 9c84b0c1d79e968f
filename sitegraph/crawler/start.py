"""Getting to the start page: following its redirects, and saying why if it cannot be read."""

from collections.abc import Callable

from sitegraph.crawler.gate import LONGEST_DELAY
from sitegraph.crawler.loop import Loop
from sitegraph.crawler.obstacles import cannot_read, stopped_by, wait
from sitegraph.crawler.plan import Plan
from sitegraph.crawler.sign_in import check_credentials, fetch_cookies, sign_in
from sitegraph.crawler.source import scope_of
from sitegraph.crawler.visitor import DECLINED, Visit
from sitegraph.errors import StartError
from sitegraph.fetch import Failure
from sitegraph.model import Record, Skip, State
from sitegraph.urls import canonical, origin_of, path_of


def begin(loop: Loop, plan: Plan, on_record: Callable[[int], None]) -> None:
    """Leave the crawl with its scope, its cookies and a record of its start page."""
    crawl, sources = plan.crawl, dict(plan.crawl.cookie_sources)
    for address, data in plan.options.post:
        sign_in(loop, canonical(address, plan.source.start) or address, data)
    # The URLs of a sign-in may hold its secrets, and to ask for them again may undo it.
    crawl.cookie_sources = sources
    saved = plan.earlier or (crawl if crawl.records else None)
    _open_start_page(loop, plan, on_record)
    if saved:
        fetch_cookies(loop, saved)
        if saved.signed_in:
            check_credentials(loop, saved)


def _open_start_page(loop: Loop, plan: Plan, on_record: Callable[[int], None]) -> None:
    crawl, options, hops = plan.crawl, plan.options, [plan.source.start]
    crawl.start = crawl.urls.add(hops[0])
    while True:
        address, url = hops[-1], crawl.urls.add(hops[-1])
        crawl.scope = scope_of(plan.source, options, hops)
        if crawl.is_folder and not crawl.is_on_disk(address):
            raise StartError(f"The start page redirects out of the folder, to {address}. Check --base-url.")
        plan.access.follow_root(origin_of(address))
        _check_robots(loop, address)
        if url not in crawl.records or hops.count(address) > 1:
            loop.visitor.visit(Visit(url, on_record, reads_page=True), again=url in crawl.records)
            wait(loop)
        if url not in crawl.records:
            if crawl.skipped.get(url) is Skip.INTERRUPTED:
                raise stopped_by(Skip.INTERRUPTED)
            raise cannot_read(address, Failure.PRIVATE)
        if (target := crawl.records[url].redirect) is None:
            _check_page(address, crawl.records[url])
            return
        hops.append(crawl.urls[target])
        if len(hops) > options.max_redirects + 1:
            if len(set(hops)) < len(hops):
                raise StartError(f"{hops[0]} redirects in a loop. Check it in a browser; it may need a --cookie.")
            raise StartError(f"{hops[0]} redirects on to {hops[-1]}. Start there, or raise --max-redirects.")


def _check_robots(loop: Loop, url: str) -> None:
    verdicts: list[bool] = []
    loop.gate.ask(url, verdicts.append)
    wait(loop)
    if verdicts[0]:
        return
    origin, remedy = origin_of(url), "If the site is yours, add --ignore-robots."
    site, unreadable = origin.partition("//")[2], loop.gate.unreadable.get(origin)
    if unreadable and (problem := unreadable.verdict(on_site=True)[1]):
        raise cannot_read(url, problem)
    if unreadable:
        raise StartError(f"{origin}/robots.txt answers {unreadable.exchange.status}, which forbids the site. {remedy}")
    if (delay := loop.gate.robots[origin].delay) > LONGEST_DELAY:
        raise StartError(f"robots.txt at {site} asks for {delay:g} s between requests. {remedy}")
    raise StartError(f"robots.txt at {site} forbids {path_of(url)}. {remedy}")


def _check_page(url: str, record: Record) -> None:
    if record.state in (State.BROKEN, State.UNVERIFIED):
        raise cannot_read(url, record.problem or str(record.status))
    if record.problem == DECLINED:
        raise StartError(f"on_headers declined the start page, {url}. Let it through, or start from another.")
    if not record.is_html:
        raise StartError(f"{url} is {record.content_type or 'empty'}, not a web page. Start from a page of the site.")
    if not record.is_read:
        raise StartError(f"{url} is {record.content_type}. Add that to --search-types and --download-types.")
