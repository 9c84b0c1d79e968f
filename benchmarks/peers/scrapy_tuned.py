"""Usage: python scrapy_tuned.py URL CONCURRENCY

Crawls one host with Scrapy, and holds each page's links in memory.
"""

import sys
from collections.abc import Iterator

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response


class GraphSpider(Spider):
    name = "graph"

    def __init__(self, root: str) -> None:
        super().__init__(start_urls=[root])
        self.root = root
        self.seen = {root}
        self.graph: dict[str, set[str]] = {}

    def parse(self, response: Response) -> Iterator[Request]:
        if not isinstance(response, HtmlResponse):
            return
        # LinkExtractor and the duplicate filter pay for every link. Two sets pay for each new one.
        hrefs = {href.partition("#")[0] for href in response.selector.root.xpath("//a/@href")}
        links = self.graph[response.url] = {response.urljoin(href) for href in hrefs}
        new = {link for link in links - self.seen if link.startswith(self.root)}
        self.seen |= new
        for link in new:
            yield Request(link, dont_filter=True)


def main(url: str, concurrency: str) -> None:
    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": int(concurrency),
            "CONCURRENT_REQUESTS_PER_DOMAIN": int(concurrency),
            "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
            "LOG_LEVEL": "ERROR",
            "COOKIES_ENABLED": False,
            "REFERER_ENABLED": False,
            "RETRY_ENABLED": False,
            "METAREFRESH_ENABLED": False,  # a refresh could lead to another host
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
        }
    )
    process.crawl(GraphSpider, root=url)
    process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
