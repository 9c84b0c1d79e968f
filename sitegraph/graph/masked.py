"""A crawl as its outputs show it: without the tokens, keys and signatures that the site put in its URLs."""

from dataclasses import replace
from itertools import count

from msgspec import structs

from sitegraph.masking import MASK, masked, may_hold_secret
from sitegraph.model.crawl import Crawl, UrlTable
from sitegraph.model.record import Record


def masked_crawl(crawl: Crawl) -> Crawl:
    """URLs that differ only in a secret are numbered. A hash would let a weak secret be guessed."""
    secret = sorted(url for url in crawl.urls if may_hold_secret(url) and masked(url) != url)
    every = set(crawl.known.values()).union(*crawl.other_listings.values())
    listings = {each: each._replace(name=masked(each.name)) for each in every}
    notes = list(map(masked, crawl.notes))
    if not secret and notes == crawl.notes and list(listings) == list(listings.values()):
        return crawl
    urls, taken = list(crawl.urls), set(crawl.urls.ids)
    numbers: dict[str, count[int]] = {}
    for url in secret:
        shown = masked(url)
        further = numbers.setdefault(shown, count(2))
        while shown in taken:
            shown = masked(url, f"{MASK}-{next(further)}")
        taken.add(shown)
        urls[crawl.urls.ids[url]] = shown
    records = {url: _with_masked_words(record) for url, record in crawl.records.items()}
    probe = crawl.probe and structs.replace(crawl.probe, redirect=crawl.probe.redirect and masked(crawl.probe.redirect))
    return replace(
        crawl,
        source=masked(crawl.source),
        urls=UrlTable(urls),
        records=records,
        known={url: listings[name] for url, name in crawl.known.items()},
        other_listings={url: [listings[each] for each in others] for url, others in crawl.other_listings.items()},
        probe=probe,
        traps={masked(pattern): cut for pattern, cut in crawl.traps.items()},
        notes=notes,
    )


def _with_masked_words(record: Record) -> Record:
    said = {"title": record.title, "description": record.description, "h1": record.h1}
    changes = {name: masked(words) for name, words in said.items() if words and may_hold_secret(words)}
    return structs.replace(record, **changes) if changes else record
