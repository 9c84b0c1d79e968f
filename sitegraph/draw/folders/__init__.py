"""The folders view: a dot for each page, in circles."""
