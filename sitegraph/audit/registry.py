"""The table of checks. Their names are stable: configs and baselines hold them."""

from typing import NamedTuple

from sitegraph.options.table import Options

SEVERITIES = ("error", "warning", "info")


class Check(NamedTuple):
    severity: str
    noun: str  # what one finding is called
    why: str
    remedy: str
    edit: str  # the remedy for some URLs, which stand in for {}
    needs: str = ""  # the control without which it is not run

    def was_run(self, options: Options) -> bool:
        return not self.needs or bool(getattr(options, self.needs))


# In the order in which findings are listed.
# fmt: off
CHECKS = {
    "site-noindex": Check(
        "info", "noindex site",
        "Search engines drop every page that is marked noindex. That is right only for a preview or a private site.",
        "If the site is meant to be found, take noindex out of its template and its X-Robots-Tag header.",
        "Unless this is a preview, let search engines index the site at {}"),
    "broken-link": Check(
        "error", "broken link",
        "Visitors who follow it get an error, or a page lacks an image, a script or a style.",
        "Correct or remove the link, or restore what it leads to.",
        "Fix or remove the link to {}"),
    "redirect-loop": Check(
        "error", "redirect loop",
        "The redirects never end, so browsers give up with an error.",
        "Correct the server's rule that sends visitors back.",
        "End the redirect loop at {}"),
    "broken-anchor": Check(
        "warning", "broken anchor",
        "The link opens the top of the page instead of the part that it names.",
        "Correct what follows the #, or give that part its id back.",
        "Fix the anchor in {}"),
    "soft-404": Check(
        "warning", "suspected soft 404",
        "It seems to be missing but does not answer 404, which hides broken links and wastes search engines' visits.",
        "Have the server answer 404 or 410, and correct the links to it.",
        "Restore, or answer 404 for, {}"),
    "missing-base": Check(
        "warning", "link without the base path",
        "It starts at the host's root and so leaves the site, though the site has that very path.",
        "Put the site's base path before it, or make it relative.",
        "Add the base path to {}"),
    "mixed-content": Check(
        "warning", "mixed-content link",
        "Browsers block or rewrite what an https page loads over http.",
        "Load it over https.",
        "Use https for {}"),
    "bad-canonical": Check(
        "warning", "bad canonical link",
        "Search engines ignore such a canonical link, or drop the page in favour of one that they cannot list.",
        "Name one live, indexable URL that does not redirect.",
        "Fix the canonical link to {}"),
    "bad-hreflang": Check(
        "warning", "bad hreflang link",
        "Search engines ignore the pair, and may show visitors the wrong language.",
        "Name each translation's canonical URL, and have it link back.",
        "Fix the hreflang link to {}"),
    "harmful-markup": Check(
        "warning", "harmful markup error",
        "Browsers and search engines lose links, or tags that belong in the head.",
        "Close or move the tag at that line.",
        "Fix the markup of {}", needs="markup"),
    "listed-broken": Check(
        "warning", "broken listed URL",
        "Your list says that people come to this URL, and they now get an error.",
        "Redirect it to the page that replaced it.",
        "Redirect or restore {}", needs="urls"),
    "redirect-to-home": Check(
        "warning", "home-page redirect",
        "Visitors do not find what they came for, and search engines treat such redirects as missing pages.",
        "Redirect each to the page that replaced it, or answer 404.",
        "Redirect to a matching page instead of the home page: {}", needs="urls"),
    "redirect-chain": Check(
        "warning", "redirect chain",
        "Each further redirect keeps visitors waiting, and search engines follow only a few.",
        "Link to the final URL, and have the first redirect lead straight there.",
        "Shorten the redirects from {}"),
    "orphan-page": Check(
        "warning", "orphan page",
        "No path of links leads to it, so visitors cannot come across it and search engines rank it low.",
        "Link to it from a related page, or remove it.",
        "Link to, or remove, {}"),
    "island": Check(
        "warning", "island",
        "These orphans link to one another, but nothing else links to them.",
        "One link to the first of them adopts them all.",
        "Link to {}"),
    "sitemap-broken": Check(
        "warning", "broken XML sitemap URL",
        "The XML sitemap sends search engines to an error.",
        "Take it out of the XML sitemap, or restore the page.",
        "Take out of the XML sitemap: {}"),
    "sitemap-not-indexable": Check(
        "warning", "unindexable XML sitemap URL",
        "The XML sitemap asks search engines to list a page that asks them not to.",
        "Take it out of the XML sitemap, or let it be indexed.",
        "Take out of the XML sitemap, or let be indexed: {}"),
    "missing-title": Check(
        "warning", "untitled page",
        "Tabs, bookmarks and search results have nothing to call the page.",
        "Give it a <title>.",
        "Give a title to {}"),
    "duplicate-page": Check(
        "warning", "duplicate page",
        "The same page at several URLs splits its links and its rank between them.",
        "Redirect each copy to the original, or name that as canonical.",
        "Redirect, or give a canonical link to, {}"),
    "not-reached": Check(
        "info", "not-reached page",
        "No link to it was seen, but the crawl could not see every link. It may be an orphan.",
        "Crawl without the limit, or look at the pages that could not be read.",
        "Make sure that something links to {}"),
    "unverified-link": Check(
        "info", "unverified link",
        "The server would not say whether it is there.",
        "Open it in a browser.",
        "Check by hand {}"),
    "redirected-link": Check(
        "info", "redirected link",
        "It works, but each visitor waits for a redirect.",
        "Link to the final URL.",
        "Update the link to {}"),
    "sitemap-redirected": Check(
        "info", "redirected XML sitemap URL",
        "An XML sitemap should hold the URLs that are to be listed, not those that lead to them.",
        "List the final URL instead.",
        "Update in the XML sitemap: {}"),
    "sitemap-omission": Check(
        "info", "XML sitemap omission",
        "Search engines may be slow to find an indexable page that the XML sitemap leaves out.",
        "Add it to the XML sitemap, or mark it noindex.",
        "Add to the XML sitemap: {}"),
    "script-only-page": Check(
        "info", "script-only page",
        "Crawlers that run no scripts, as many search engines' do, find no path to it.",
        "Link to it in the HTML that the server sends, or render the site ahead of time.",
        "Link in plain HTML to {}", needs="render"),
    "script-only-links": Check(
        "info", "script-linking page",
        "Some of its links exist only once scripts have run, so crawlers that run none miss them.",
        "Put those links in the HTML that the server sends.",
        "Send in the HTML the links that scripts make on {}", needs="render"),
    "deep-page": Check(
        "info", "deep page",
        "Few visitors click that far, and search engines come by less often.",
        "Link to it, or to a page above it, from nearer the start.",
        "Bring nearer the start page: {}"),
    "dead-end": Check(
        "info", "dead end",
        "It links to no other page of the site, so a visitor who lands there has nowhere to go.",
        "Give it the site's menu, or a link onward.",
        "Add a link onward from {}"),
    "duplicate-title": Check(
        "info", "duplicate title",
        "Tabs and search results cannot tell the pages apart.",
        "Give each a title of its own.",
        "Give distinct titles to {}"),
    "thin-page": Check(
        "info", "thin page",
        "It has little text of its own for visitors or search engines.",
        "Fill it out, merge it with another, or mark it noindex.",
        "Fill out or merge {}", needs="keep_text"),
    "markup-error": Check(
        "info", "markup error",
        "Browsers repair it, but perhaps not as its author meant.",
        "Correct the HTML at that line.",
        "Fix the markup of {}", needs="markup"),
}
# fmt: on
ORDER = {check: place for place, check in enumerate(CHECKS)}
ORPHAN_CHECKS = ("orphan-page", "island", "not-reached")
# Only indexable pages are held to these.
INDEXABLE_CHECKS = (
    *("missing-title", "duplicate-page", "duplicate-title", "deep-page", "dead-end", "thin-page"),
    *("sitemap-omission", "script-only-page", "script-only-links"),
)
