"""Rules for Apache's mod_rewrite, which work alike in a virtual host and in the root's .htaccess."""

from collections.abc import Iterator

from sitegraph.migration.rules.rule import TOO_LONG, TRACKING_TAIL, Job, Rule, literal, served_path

_LONGEST_LINE = 8000  # of an .htaccess file
_HEAD = """# Include this file in the virtual host, or put it at the top of the root's .htaccess.
RewriteEngine On
# Only what the visitor asked for counts, not what a later rule made of it.
RewriteCond %%{ENV:REDIRECT_STATUS} .
RewriteRule ^ - [S=%d]"""


def lines(job: Job) -> Iterator[str]:
    written = []
    for rule in sorted(job.rules, key=lambda rule: rule.query is None):  # the first that matches wins
        if "%2F" in rule.path:
            job.left_out[rule.old] = "Apache refuses an escaped slash"
        elif len(text := _text(rule)) > _LONGEST_LINE:
            job.left_out[rule.old] = TOO_LONG
        else:
            written.append(text)
    yield _HEAD % len(written)
    yield from written


def _text(rule: Rule) -> str:
    flags = "R=301,L,NE" if rule.keeps_query or "?" in rule.target else "R=301,L,NE,QSD"
    if "%3F" in f"{rule.path}{rule.query}" and "?" in rule.target:
        flags += ",UnsafeAllow3F"  # the question mark is ours, not the visitor's
    target = rule.target.replace("%", r"\%")
    text = f"RewriteRule ^/?{literal(served_path(rule.path)[1:])}$ {target} [{flags}]"
    if rule.query is None:
        return text
    return f"RewriteCond %{{QUERY_STRING}} ^{literal(rule.query.encode())}{TRACKING_TAIL}$\n{text}"
