"""All the policy of a crawl, once, over any fetcher."""
