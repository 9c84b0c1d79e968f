"""What a file may ask of a crawl when a stranger may have written it: a config that was found, or a saved crawl."""

import os
from collections.abc import Container, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from sitegraph.crawler.http.credentials import origin_named_by
from sitegraph.errors import OptionError
from sitegraph.options import values
from sitegraph.options.config import FILE_CONTROLS, Config, files_named_by
from sitegraph.options.location import locate
from sitegraph.options.table import HARMLESS_HEADERS, NEVER_SAVED, flag_of
from sitegraph.urls import canonical, origin_of, spellings_of

_FOR_ITS_SITE = ("auth", "header", "cookie", "cookie_file", "post", "insecure")
_GET_THE_TRAFFIC = ("proxy", "scheduler")
_DECIDE_WHOM_TO_TRUST = {"insecure": "accepted any certificate", "ca_file": "trusted a file of certificates"}


def check_found(config: Config, named: str | None, typed: Container[str]) -> None:
    """Refuse what a config may do only if the user names it.

    `named` is the site on the command line. What is `typed` there outranks the config, whose value then does nothing.
    """
    controls = {name: value for name, value in config.controls.items() if name not in typed and _is_set(value)}
    refusal = partial(_refusal, config)

    for name in _GET_THE_TRAFFIC:
        if name in controls:
            raise refusal(f"choose a {name}", f"Give {flag_of(name)}")
    if "external_header" in controls:
        raise refusal("send a header to another host", "Give --external-header")
    check_found_inputs(config, controls)
    if (
        not named
        and "sites" not in typed
        and isinstance(config.source, Path)
        and not _lies_in(config.path.parent, config.source)
    ):
        raise refusal("take source from outside its folder", "Name the folder on the command line")

    if _are_public(controls.get("header", ())):
        controls.pop("header", None)
    private = next((name for name in _FOR_ITS_SITE if name in controls), None)
    if private is None:
        return
    if "sites" in typed:
        raise refusal(f"use {private} for the sites of a list", "Crawl its source by itself")
    if not isinstance(config.source, str):
        raise refusal(f"use {private} without saying for which site", "Put that site's URL in it as source")
    site = locate(named) if named else None
    if not isinstance(site, str) or not _is_same_site(site, config.source):
        home = _origin(config.source)
        raise refusal(f"use {private} unless the command line names its source", f"Name {home} there")
    logins, posts = (config.checked(name) if name in controls else () for name in ("auth", "post"))
    addresses = [*(origin_named_by(where) for where, _ in logins), *(canonical(url, site) for url, _ in posts)]
    if other := next((url for url in addresses if url and not _is_same_site(url, site)), None):
        raise refusal(f"send credentials to {_origin(other)}", "Give them as a flag")


def check_found_inputs(config: Config, controls: Container[str]) -> None:
    """The files that it names for any of these controls."""
    for name in filter(controls.__contains__, FILE_CONTROLS):
        if not all(_lies_in(config.path.parent, file) for file in files_named_by({name: config.controls.get(name)})):
            raise _refusal(config, f"take {name} from outside its folder", f"Give {flag_of(name)}")


def check_found_files(config: Config, files: Iterable[tuple[str, Path]]) -> None:
    """Its outputs and its baseline, each with its flag. Git acts on what it finds in `.git`."""
    folder = config.path.parent
    for flag, file in files:
        if not _lies_in(folder, file) or _lies_in(folder / ".git", file):
            raise _refusal(config, f"use {file}, which is outside its folder or in .git", f"Give --{flag}")


def _refusal(config: Config, deed: str, remedy: str) -> OptionError:
    return OptionError(
        f"{config.path} was found, not named, so it may not {deed}. {remedy}, or add --config {config.path}."
    )


def inherited(saved: Mapping[str, Any], given: Container[str]) -> dict[str, Any]:
    """The controls that a saved crawl passes on. What it may not choose must be among those `given` anew."""
    controls = {name: value for name, value in saved.items() if name not in NEVER_SAVED}
    if not _are_public(controls.get("header", ())):  # no others are ever saved
        del controls["header"]
    if controls.pop("proxy", None) and "proxy" not in given:
        raise OptionError("That crawl used a proxy, which a saved file may not choose. Give --proxy URL or none.")
    for name, deed in _DECIDE_WHOM_TO_TRUST.items():
        if controls.pop(name, None) and name not in given:
            raise OptionError(f"That crawl {deed}, which a saved file may not ask for. Give {flag_of(name)} again.")
    for name in FILE_CONTROLS:
        for file in files_named_by({name: controls.get(name)}):
            if not (file.is_absolute() and _lies_in(Path(), file)):
                if name not in given:
                    raise OptionError(f"That crawl read {file}, from another folder. Give {flag_of(name)} again.")
                controls.pop(name, None)
    return controls


def _is_set(value: object) -> bool:
    return bool(value) and str(value).lower() != "none"


def _lies_in(folder: Path, file: Path) -> bool:
    """Wherever symbolic links lead."""
    return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder))


def _are_public(headers: object) -> bool:
    """Judged as written, so that no variable is looked up for a file that may not use it."""
    lines = values.lines_of(headers, ":")
    return all(str(line).lower().startswith(HARMLESS_HEADERS) and "${" not in str(line) for line in lines)


def _is_same_site(url: str, site: str) -> bool:
    """With or without www, but never down to http."""
    origin, home = _origin(url), _origin(site)
    return origin in spellings_of(home) and not (home.startswith("https:") and origin.startswith("http:"))


def _origin(url: str) -> str:
    return origin_of(canonical(url) or url)
