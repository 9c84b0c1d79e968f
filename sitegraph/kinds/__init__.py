"""Tells content from archives, later pages, variants and utility pages: during a crawl, and after it."""
