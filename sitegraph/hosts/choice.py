"""Which host a folder is built for."""

from collections.abc import Callable
from pathlib import Path

from sitegraph.fetch.folder import Folder
from sitegraph.hosts import apache, cloudflare, netlify, vercel
from sitegraph.hosts.host import Host, RulesFile
from sitegraph.urls import host_of

_DOMAINS = {".netlify.app": "netlify", ".pages.dev": "cloudflare", ".vercel.app": "vercel", ".github.io": "github"}
_WRANGLER = ("wrangler.toml", "wrangler.json", "wrangler.jsonc")
_PLAIN = "a plain host"


def choose_host(folder: Folder, base: str, named: str | None) -> tuple[Host, str]:
    """The host, and what speaks for it: the user's word, else its domain, else its files."""
    if named == "plain":
        return Host(_PLAIN), ""
    projects = _projects(folder)

    def config(name: str, is_for: Callable[[RulesFile, Folder], bool]) -> RulesFile | None:
        files = (RulesFile.read(project / name, folder) for project in projects if (project / name).is_file())
        return next((file for file in files if named or file.name == name or is_for(file, folder)), None)

    def host_named(name: str) -> Host:
        if name == "github":
            return Host("GitHub Pages")
        if name == "vercel":
            return vercel.host(folder, config("vercel.json", vercel.is_for))
        redirects = RulesFile.read(folder.root / "_redirects", folder) if folder.is_file(("_redirects",)) else None
        if name == "cloudflare":
            return cloudflare.host(folder, redirects, projects[1:])
        return netlify.host(redirects, config("netlify.toml", netlify.is_for))

    if named:
        return host_named(named), ""
    if name := next((name for domain, name in _DOMAINS.items() if host_of(base).endswith(domain)), None):
        return host_named(name), "its domain"
    # `_redirects` alone is read as Netlify's, by which fewer links fail.
    signs = {
        "netlify.toml": config("netlify.toml", netlify.is_for) and "netlify",
        **{name: any((project / name).is_file() for project in projects) and "cloudflare" for name in _WRANGLER},
        **{name: folder.entry((name,)) and "cloudflare" for name in ("_worker.js", "_routes.json")},
        "vercel.json": config("vercel.json", vercel.is_for) and "vercel",
        "_redirects": folder.is_file(("_redirects",)) and "netlify",
    }
    hosts = [(host_named(name), sign) for sign, name in signs.items() if isinstance(name, str)]
    hosts.append((apache.host(folder, _PLAIN), ""))
    # A starter kit comes with a file for every host. The one that has rules is in use.
    chosen = next((each for each in hosts if any(rule.file for rule in each[0].rules)), hosts[0])
    marks = [name for name in (".nojekyll", "CNAME") if folder.is_file((name,))]
    return (host_named("github"), marks[0]) if marks and len(hosts) == 1 and not chosen[0].rules else chosen


def _projects(folder: Folder) -> list[Path]:
    """The folder, and those above it as far as its repository or else the working directory. Failing both, one up."""
    above = [folder.root, *folder.root.parents]
    tops = (place for place, each in enumerate(above) if (each / ".git").exists())
    top = next(tops, above.index(Path.cwd()) if Path.cwd() in above[1:] else 1)
    return above[: top + 1]
