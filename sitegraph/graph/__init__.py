"""From a Crawl to a graph of pages, and what can be computed on it."""
