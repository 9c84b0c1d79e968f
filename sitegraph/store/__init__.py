"""Crawls on disk."""
