"""Getting to the start page: signing in, and following its redirects."""

from collections.abc import Callable

from sitegraph.crawler.engine import Engine
from sitegraph.crawler.setup.plan import Plan
from sitegraph.crawler.setup.source import scope_of
from sitegraph.crawler.steps.sign_in import check_credentials, fetch_cookies, sign_in
from sitegraph.crawler.steps.start_errors import cannot_read, check_page, check_robots, stopped_by, wait
from sitegraph.crawler.visitor import Visit
from sitegraph.errors import StartError
from sitegraph.model.record import Failure
from sitegraph.model.skips import Skip
from sitegraph.urls import canonical, origin_of


def begin(engine: Engine, plan: Plan, on_record: Callable[[int], None]) -> None:
    """Leave the crawl with its scope, its cookies and a record of its start page."""
    crawl, sources = plan.crawl, dict(plan.crawl.cookie_sources)
    for address, data in plan.options.post:
        sign_in(engine, canonical(address, plan.source.start) or address, data)
    # The URLs of a sign-in may hold its secrets, and to ask for them again may undo it.
    crawl.cookie_sources = sources
    saved = plan.earlier or (crawl if crawl.records else None)
    _open_start_page(engine, plan, on_record)
    if saved:
        fetch_cookies(engine, saved)
        if saved.signed_in:
            check_credentials(engine, saved)
    plan.access.start_page = crawl.urls[crawl.chain(crawl.start)[-1]]


def _open_start_page(engine: Engine, plan: Plan, on_record: Callable[[int], None]) -> None:
    crawl, options, hops = plan.crawl, plan.options, [plan.source.start]
    crawl.start = crawl.urls.add(hops[0])
    while True:
        address, url = hops[-1], crawl.urls.add(hops[-1])
        crawl.scope = scope_of(plan.source, options, hops)
        if crawl.is_folder and not crawl.is_on_disk(address):
            raise StartError(f"The start page redirects out of the folder, to {address}. Check --base-url.")
        plan.access.follow_root(origin_of(address))
        check_robots(engine, address)
        if url not in crawl.records or hops.count(address) > 1:
            engine.visitor.visit(Visit(url, on_record, reads_page=True), again=url in crawl.records)
            wait(engine)
        if url not in crawl.records:
            if crawl.skipped.get(url) is Skip.INTERRUPTED:
                raise stopped_by(Skip.INTERRUPTED)
            raise cannot_read(address, Failure.PRIVATE)
        if (target := crawl.records[url].redirect) is None:
            check_page(address, crawl.records[url])
            return
        hops.append(crawl.urls[target])
        if len(hops) > options.max_redirects + 1:
            if len(set(hops)) < len(hops):
                raise StartError(f"{hops[0]} redirects in a loop. Check it in a browser; it may need a --cookie.")
            raise StartError(f"{hops[0]} redirects on to {hops[-1]}. Start there, or raise --max-redirects.")
