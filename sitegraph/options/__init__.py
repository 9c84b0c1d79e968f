"""Every option of a crawl, declared once, and the config files that set them."""
