"""What the caller can put right. What a site did is data, never an exception."""


class SitegraphError(Exception):
    """The root of sitegraph's errors. The message is one line: the cause, then the remedy."""


class OptionError(SitegraphError, ValueError):
    """A control, a config file or an argument is wrong."""


class StartError(SitegraphError):
    """There is nothing to crawl: the start page is missing, unreachable or forbidden."""


class OutputError(SitegraphError):
    """An output cannot be made or written."""


class StoreError(SitegraphError):
    """A saved crawl cannot be read or written."""
