"""A crawl in words and tables: one module a format."""
