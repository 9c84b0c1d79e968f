"""The limit on open files, which connections count against. Our own lack of them must never pass for a site's fault."""

import errno
import os
import sys
from contextlib import suppress

from sitegraph.errors import SitegraphError

if sys.platform != "win32":
    import resource

_PLENTY = 10_240  # also the most that older macOS grants
_FOR_FILES = 12  # the saved crawl, a download, a list, a module that is being imported
_FOR_A_REQUEST = 4  # a look-up, an attempt over each IP version, and an idle connection left by an earlier one


class OutOfDescriptorsError(SitegraphError):
    def __init__(self, *_: object) -> None:  # unpickling passes the message back
        super().__init__("Too many open files. Raise the limit, as with `ulimit -n 1024`, or lower --concurrency.")


def raise_limit() -> None:
    """As far as a process may by itself. macOS starts at 256."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _PLENTY:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < _PLENTY else _PLENTY, hard))


def spare() -> int:
    """How many more may be opened."""
    if sys.platform == "win32" or (limit := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < 0:
        return _PLENTY
    try:
        return limit - len(os.listdir("/dev/fd")) + 1  # noqa: PTH208  (the listing holds one itself)
    except OSError as error:
        return 0 if ran_out(error) else limit


def room_for_requests() -> int:
    return max(1, (spare() - _FOR_FILES) // _FOR_A_REQUEST)


def ran_out(error: BaseException | None) -> bool:
    """Whether an error, or one that led to it, was for lack of descriptors."""
    while error is not None:
        if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
            return True
        if isinstance(error, ImportError) and os.strerror(errno.EMFILE) in str(error):  # the loader gives no number
            return True
        error = error.__cause__ or error.__context__
    return False


def are_lacking(error: BaseException | None) -> bool:
    """Whether a failure may be for lack of them. Resolvers and libcurl do not tell, so having few left counts."""
    return ran_out(error) or spare() < _FOR_A_REQUEST - 1


def rule_out_lack(error: BaseException | None = None) -> None:
    """Call it before a failure is put down to a site or a file."""
    if are_lacking(error):
        raise OutOfDescriptorsError from error
