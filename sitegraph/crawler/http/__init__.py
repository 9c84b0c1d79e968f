"""Polite requests over any fetcher."""
