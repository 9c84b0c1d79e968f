"""Rules as nginx maps, which find one among many thousands by a hash."""

from collections import Counter
from collections.abc import Iterator

from sitegraph.migration.rules.rule import TOO_LONG, TRACKING_TAIL, Job, literal, served_path

_LONGEST_LINE = 4000  # bytes. nginx reads a word into a buffer of 4,096
_HEAD = r"""# Include this file in the http block, before any other map, and add to the server block:
#     if ($moved_to) { return 301 $moved_to; }
# If nginx says that a map_hash size is a duplicate, keep only the larger.
map_hash_bucket_size %d;
map_hash_max_size %d;
# A map ignores case, and /About must not catch /about.
map $uri $moved_case { ~[A-Z] U; default l; }
map $args $moved_query { "~^(?<moved_kept>.*?)%s$" $moved_kept; }"""


def lines(job: Job) -> Iterator[str]:
    keys = {rule: _key(rule.path, rule.query) for rule in job.rules}
    live = (_key(path, query) for path, queries in job.live.items() for query in (None, *queries))
    spellings = Counter(key.lower() for key in {*keys.values(), *live})
    by_path, by_query, longest = dict[str, str](), dict[str, str](), 0
    for rule, key in keys.items():
        text = key.decode(errors="replace")
        if spellings[key.lower()] == 1 and text.isprintable() and "\ufffd" not in text:
            source = text.replace("\\", "\\\\").replace('"', '\\"')
        else:  # slower, but it tells case apart and can spell any byte
            source = rf"~^{literal(key)}\z"
        line = f'    "{source}" "{rule.target}{"$is_args$args" if rule.keeps_query else ""}";'
        if len(line.encode()) > _LONGEST_LINE:
            job.left_out[rule.old] = TOO_LONG
        else:
            (by_path if rule.query is None else by_query)[source] = line
            longest = max(longest, len(key))
    # A bucket has room for several of the longest keys, or nginx finds no size of table that fits them all.
    yield _HEAD % (_power_of_two(8 * (longest + 32), 16_384), _power_of_two(4 * len(keys) + 2048), TRACKING_TAIL)
    yield from ("map $moved_case$uri $moved_path {", *by_path.values(), "}")
    yield from ("map $moved_case$uri?$moved_query $moved_to {", "    default $moved_path;", *by_query.values(), "}")


def _key(path: str, query: str | None) -> bytes:
    served = served_path(path)
    return (b"l" if served == served.lower() else b"U") + served + (b"" if query is None else b"?" + query.encode())


def _power_of_two(least: int, most: int = 1 << 30) -> int:
    return min(most, 1 << (least - 1).bit_length())
