"""Two crawls compared."""
