"""`.htaccess` files. What they do depends on the server's own settings, so they only put missing URLs in doubt."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sitegraph.fetch.folder import Folder
from sitegraph.hosts.host import Host, RulesFile
from sitegraph.hosts.rules import Rule
from sitegraph.words import count, some

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_STATUS = re.compile(r"\d{3}|permanent|temp|seeother|gone", re.I)
_ABOUT_ORIGIN = re.compile(r"%\{(?:HTTPS|HTTP_HOST|SERVER_(?:PORT|NAME)|REQUEST_SCHEME|HTTP:X-Forwarded-Proto)\}", re.I)


def host(folder: Folder, name: str) -> Host:
    files = (
        folder.root.joinpath(*above, ".htaccess") for above in folder.folders() if folder.is_file((*above, ".htaccess"))
    )
    rules = [rule for path in files for rule in _rules(RulesFile.read(path, folder))]
    found = Host(name, rules)
    if holders := dict.fromkeys(rule.file for rule in rules):
        found.notes.append(
            f"Not followed: {count(len(rules), 'redirect')} in {some(holders, len(holders))}. "
            "A missing URL that one may answer is unverified."
        )
    return found


def _rules(file: RulesFile) -> Iterator[Rule]:
    here = "/" + file.name.removesuffix(".htaccess")
    is_for_other_origin = False
    for line, text in enumerate(file.text.split("\n"), 1):
        directive, *words = [quoted or bare for quoted, bare in _WORD.findall(text)] or [""]
        directive = directive.lower()
        if directive == "rewritecond":
            is_for_other_origin |= bool(words and _ABOUT_ORIGIN.search(words[0]))
            continue
        if directive.startswith("redirect") and words and _STATUS.fullmatch(words[0]):
            del words[0]
        if directive.startswith(("redirect", "rewriterule")) and len(words) > 1:
            source, target, *flags = words
            rule = Rule(source=source, target=target, status=301, file=file.name, line=line, is_conditional=True)
            if directive == "rewriterule":
                if not is_for_other_origin and target != "-":
                    yield _rewrite(rule, here, "".join(flags))
                is_for_other_origin = False
            elif directive == "redirectmatch":
                yield replace(rule, pattern=f".*?(?:{source}).*")
            else:
                yield replace(rule, pattern=re.escape(source) + "(.*)", start=source, target=target + "$1")


def _rewrite(rule: Rule, here: str, flags: str) -> Rule:
    """Its pattern sees the path from the file's own folder."""
    source, target = rule.source, rule.target or ""
    expression = "" if source.startswith("!") else source[1:] if source.startswith("^") else ".*?" + source
    case = "(?i)" if re.search(r"\b(?:NC|nocase)\b", flags, re.I) else ""
    whole = target if target.startswith("/") or "://" in target else here + target
    pattern = f"{case}{re.escape(here)}(?:{expression}).*"
    return replace(rule, pattern=pattern, start=here, target=None if re.search(r"%[{\d]|\$\{", target) else whole)
