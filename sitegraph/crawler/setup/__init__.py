"""All that happens before the first request."""
