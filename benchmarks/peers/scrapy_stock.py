"""Usage: python scrapy_stock.py URL CONCURRENCY

The same job as scrapy_tuned.py, done with Scrapy's own link extractor, duplicate filter and defaults.
"""

import re
import sys
from collections.abc import Iterator

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor


class GraphSpider(Spider):
    name = "graph"

    def __init__(self, root: str) -> None:
        super().__init__(start_urls=[root])
        self.extractor = LinkExtractor(allow=f"^{re.escape(root)}")
        self.graph: dict[str, list[str]] = {}

    def parse(self, response: Response) -> Iterator[Request]:
        if isinstance(response, HtmlResponse):
            self.graph[response.url] = [link.url for link in self.extractor.extract_links(response)]
            yield from map(Request, self.graph[response.url])


if __name__ == "__main__":
    url, concurrency = sys.argv[1:]
    settings = dict.fromkeys(("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN"), int(concurrency))
    off = dict.fromkeys(("METAREFRESH_ENABLED", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED"), False)
    process = CrawlerProcess({"LOG_LEVEL": "ERROR", **settings, **off})
    process.crawl(GraphSpider, root=url)
    process.start()
