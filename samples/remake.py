"""Remake everything in samples/ from samples/site. The screenshot needs Chromium and Playwright."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import sitegraph

os.chdir(Path(__file__).parent)
site = sitegraph.crawl("site")
site.write("sitemap.dot", "tree-dot")
site.draw("sitemap.svg")
site.draw("sitemap.png")
site.draw("folders.png", view="folders")
site.draw("links.png", view="links")
site.write("report.html")

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 860})
    page.goto(Path("report.html").resolve().as_uri())
    page.screenshot(path="report.png")
