"""Known URLs from the lists that `--urls` names."""

from collections.abc import Iterable

from sitegraph.crawler.options import Options
from sitegraph.model import Crawl
from sitegraph.urls import QueryRule


def check_lists(files: Iterable[str]) -> None:
    pass


def add_listed(crawl: Crawl, options: Options, rule: QueryRule) -> None:
    pass
