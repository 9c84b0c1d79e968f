"""Reasons not to request a URL."""
