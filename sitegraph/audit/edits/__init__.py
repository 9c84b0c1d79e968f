"""From findings to a work list."""
