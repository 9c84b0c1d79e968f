"""What callers pass to the public functions. A wrong argument gets one short line."""

import os
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path

from sitegraph.errors import OptionError
from sitegraph.importers.files.frames import is_frame
from sitegraph.words import described

_LONGEST = 8000  # servers refuse longer URLs, and no path is as long


def _is_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST and not {"\n", "\0"}.intersection(value.strip())


def _is_path(value: object) -> bool:
    return _is_text(os.fspath(value) if isinstance(value, os.PathLike) else value)


def _are_texts(value: object) -> bool:
    return _is_text(value) or (hasattr(value, "__iter__") and not is_frame(value) and not isinstance(value, bytes))


def _is_by_url(value: object) -> bool:
    return hasattr(value, "items") and not is_frame(value)


# A parameter of one name means one thing in every public function.
_RULES: list[tuple[str, str, Callable[[object], bool]]] = [
    ("source", "a URL or a folder", _is_path),
    ("path folder into", "a path", _is_path),
    ("save resume refresh", "a path, or True", lambda value: isinstance(value, bool) or _is_path(value)),
    ("config", "the path of a TOML file", lambda value: _is_path(value) or hasattr(value, "settings")),
    ("url start focus", "a URL or a path", _is_text),
    ("format table view fail_on", "a name", _is_text),
    ("section segment to_file", "a name or a list of names", _are_texts),
    ("sites", "a list of sites, or its file", lambda value: _is_path(value) or _are_texts(value)),
    ("titles statuses", "a dict or a Series by URL", _is_by_url),
    ("height", "a number of pixels", lambda value: isinstance(value, int)),
    ("width", "a whole number", lambda value: isinstance(value, int)),
]
_RULE_OF = {name: (wanted, test) for names, wanted, test in _RULES for name in names.split()}


def checked[**Parameters, Result](function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Refuse an argument of the wrong type before it can fail somewhere deep. None will do where it is the default."""
    code = function.__code__
    names = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
    required = {name for name in names if defaults.get(name, ...) is not None}

    @wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        for name, value in (*zip(names, args, strict=False), *kwargs.items()):
            if name in _RULE_OF and (value is not None or name in required):
                wanted, test = _RULE_OF[name]
                if not test(value):
                    raise wrong(name, wanted, value)
        return function(*args, **kwargs)

    return call


def wrong(name: str, wanted: str, given: object) -> OptionError:
    return OptionError(f"{name} takes {wanted}, not {described(given)}.")


def renaming(given: object) -> Mapping[str, str]:
    """The `map` of `diff`. It has no rule above, since a crawl's option of that name takes more forms."""
    if given is None:
        return {}
    if not (isinstance(given, Mapping) and all(_is_text(old) and _is_text(new) for old, new in given.items())):
        raise wrong("map", "a dict of old and new URL prefixes", given)
    return given


def path(name: str, given: object) -> Path:
    if not (isinstance(given, str | os.PathLike) and _is_path(given)):
        raise wrong(name, "a file's path", given)
    return Path(given)
