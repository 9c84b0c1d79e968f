"""The phases of a crawl other than following links."""
