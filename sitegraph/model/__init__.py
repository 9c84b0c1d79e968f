"""A crawl as plain data, which every other layer reads or writes."""
