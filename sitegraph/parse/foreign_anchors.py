"""The anchors of another host's page, where it is certain that there are no others."""

import turbohtml
import webencodings

from sitegraph.model.page_facts import ANY_FRAGMENT
from sitegraph.parse.rendered import may_run_scripts

# The page stands in for the one that was meant: it frames that, leads on to it, or asks for a password first.
_STAND_IN = 'frame, meta[http-equiv="refresh" i], input[type="password" i]'


def anchors_in(body: bytes, charset: str) -> list[str]:
    """Any script may add an id or act on a fragment, and on another host there is no telling which does."""
    declared = charset if webencodings.lookup(charset) else None
    if not body.strip() or may_run_scripts(webencodings.decode(body, declared or "utf-8")[0]):
        return [ANY_FRAGMENT]
    tree = turbohtml.parse(body, encoding=declared)
    if tree.select(_STAND_IN):
        return [ANY_FRAGMENT]
    names = [each.attr("id") for each in tree.select("[id]")] + [each.attr("name") for each in tree.select("a[name]")]
    return list(dict.fromkeys(filter(None, names)))
