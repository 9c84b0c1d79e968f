"""Crawl a site in one tab, page after page: playwright_loop.py URL BROWSER [SELECTOR].

A loop that does not know the site waits for the network to go idle. Given a selector, it waits only for that.
"""

import sys

from playwright.sync_api import sync_playwright

start, program, *selector = sys.argv[1:]
with sync_playwright() as driver:
    page = driver.chromium.launch(executable_path=program).new_page()
    queue, links = [start], {}
    for url in queue:
        page.goto(url, wait_until="commit" if selector else "networkidle")
        if selector:
            page.wait_for_selector(selector[0], state="attached")
        links[url] = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
        queue += [link for link in dict.fromkeys(links[url]) if link.startswith(start) and link not in queue]
