"""--urls: lists, exports and logs as people bring them."""

import bz2
import csv
import gzip
import io
import json
import lzma
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packed_files import FAR, ods, tarred, xls, xlsb, xlsx, zipped
from sites import links, page, redirect, text

import sitegraph
from sitegraph.crawler.steps.url_lists import add_listed, check_lists
from sitegraph.errors import OptionError
from sitegraph.importers.files.cells import number_in
from sitegraph.importers.url_lists.privacy import looks_private
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import Record, State
from sitegraph.options.table import Options
from sitegraph.urls import NO_BASE_URL, QueryRule, Scope, origin_of, spellings_of

S = "https://site.example"
TOKEN = "9f86d081884c7d659a2feaa0"


def write(content, name="list"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def listed(*contents, linked=(), root=S + "/", **controls):
    """Each URL's visits, and the notes, for a site whose start page has these links."""
    files = tuple(write(content, f"list{n or ''}") for n, content in enumerate(contents))
    crawl = Crawl(root, Scope(root, frozenset(spellings_of(origin_of(root)))), {}, "", 10)
    crawl.records[crawl.urls.add(root)] = Record(State.OK, targets=crawl.urls.add_all([S + path for path in linked]))
    add_listed(crawl, Options(urls=files, **controls), QueryRule())
    return {crawl.scope.short(crawl.urls[url]): visits for url, visits in crawl.listed.items()}, " ".join(crawl.notes)


def hit(target, status=200, method="GET", host=""):
    request = f'"{method} {target} HTTP/1.1" {status} 512 "{S}/from?token={TOKEN}" "Mozilla/5.0"'
    return f"{host} 192.0.2.7 - - [01/Mar/2026:10:00:00 +0000] {request}\n".lstrip()


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


A, B = "/a", "/x,y,z.html"
LISTS = {
    "lines": f"# {S}/no\r\n\r\n {S}{A}\xa0\r\n{S}{B}#top\r\n",
    "old Mac lines": f"{S}{A}\r{S}{B}\r",
    "paths under a header": f"URL\n{A}\n{B}",
    "a title with a comma": f"Old pages, May\n{S}{A}\n{S}{B}",
    "no scheme": f"site.example{A}\nsite.example{B}",
    "relative": f"./a\n{B[1:]}",
    "quoted": f'"{S}{A}",\n"{S}{B}",\n',
    "numbered": f"Pages to keep, from May:\n1. {S}{A}\n2) {B} - sizes\n",
    "numbered with spaces": f"1 {A}\n2 {B}\n",
    "Markdown": f'# Old\n- [ ] [One, two]({S}{A} "Title")\n* <{S}{B}>\n![logo]({S}/logo)',
    "Markdown table": f"| Name | Page |\n|---|---|\n| One | [One]({A}) |\n| Two | `{B}` |\n",
    "prose": f"Please keep {S}{A}, and also the sizes (at {S}{B}). Thanks!",
    "one line": f"{S}{A}, {S}{B}, {S}{A}",
    "sep line": f"sep=;\nTitle;URL\nOne, two;{S}{A}\nThree;{S}{B}\n",
    "no header": f"{S}{A};One\n{S}{B};Two\n",
    "commas unquoted": f"URL,Title\n{S}{A},One, two\n{S}{B},Three\n",
    "commas unquoted before": f"Title,URL\nOne, two,{S}{A}\nThree,{S}{B}\n",
    "redirect map": f'old,new\n{A},{S}/new{A}\n"{B}",{S}/\n',
    "redirect map, no header": f"{A},/new\n{B},/newer\n",
    "nginx map": f"{A} /new;\n{B}   /newer;\n",
    "htaccess": f"Redirect 301 {A} {S}/new\nRedirect 301 {B} /newer\n",
    "backlinks": f"Referring page\tTraffic\tTo\nhttps://one.example/p\t9\t{S}{A}\nhttps://two.example/q\t5\t{S}{B}",
    "images first": f"Image\tPermalink\n{S}/1.jpg\t{S}{A}\n{S}/2.jpg\t{S}{B}\n",
    "formulas": f'Page\tNote\n=HYPERLINK("{S}{A}","One")\tx\n="{B}"\ty\n',
    "crawler": f"Address\tStatus Code\tSize\tClick Depth\tInlinks\n{S}{A}\t404\t900\t2\t9\n{S}{B}\t200\t800\t1\t8\n",
    "statuses": f"{A}\t404\n{B}\t200\n",
    "years": f"{A}\t2026\n{B}\t2019\n",
    "sizes": f"Pfad;Größe\n{A};9000\n{B};800\n",
    "XML sitemap": f"<?xml version='1.0'?><urlset><url><loc>{S}{A}</loc></url><url><loc>{S}{B}</loc></url></urlset>",
    "WordPress": "<rss xmlns:wp='w'><channel>"
    + "".join(
        f"<item><link>{S}{path}</link><wp:status><![CDATA[{status}]]></wp:status><wp:post_type>{kind}</wp:post_type></item>"
        for path, status, kind in [
            (A, "publish", "post"),
            ("/?p=7", "draft", "post"),
            (B, "publish", "page"),
            ("/9/", "publish", "nav_menu_item"),
        ]
    )
    + "</channel></rss>",
    "links": f"Type\tFrom\tTo\nHyperlink\t{S}{A}\t{S}{B}\n",
    "links with anchors": f"Source URL\tTarget URL\tAnchor\tTraffic\n{S}{A}\t{S}{B}\tSizes\t7\n",
    "edges": f"{A}\t{A}\n{A}\t{B}\n",
    "redirect map with codes": f"Source\tDestination\tCode\n{A}\t/new\t301\n{B}\t/new\t301\n",
    "redirect map of previous URLs": f"Previous URL\tCurrent URL\n{A}\t/new\n{B}\t/newer\n",
    "response headers": json_lines(*({"url": S + at, "X-Cache-Hits": 7, "headers": {"views": 3}} for at in (A, B))),
    "xlsx with a far cell and a far link": xlsx(
        {"AB2": A, "AB900000": "Sizes", "XFD1048576": "x"},
        '<hyperlinks><hyperlink ref="AB900000" r:id="r1"/></hyperlinks>',
        S + B,
    ),
    "ods with a far cell": ods(Pages=[[A], [B], [FAR, "x"]]),
    "JSON": json.dumps([S + A, S + B]),
    "JSON report": json.dumps({"pages": [{"url": S + A, "status": 200}, {"url": S + B, "status": 404}]}, indent=1),
    "JSON lines": json_lines({"url": S + A, "status": 200}, {"url": S + B, "status": 404}),
    "gzip": gzip.compress(f"{A}\n{B}".encode()),
    "bzip2": bz2.compress(f"{A}\n{B}".encode()),
    "xz": lzma.compress(f"{A}\n{B}".encode()),
    "tar": tarred("lists/urls.gz", gzip.compress(f"{A}\n{B}".encode())),
    "ZIP from a Mac": zipped({"__MACOSX/._a": "/no", "x/.DS_Store": "/no", "x/a": A, "x/b": B, "x/c.pdf": "%PDF-1"}),
    "ods": ods(Notes=[["Hello"]], Pages=[["Old pages"], ["Who", "URL"], ["me", S + A], ["me", S + B]]),
    "xlsx": xlsx({"B2": "URL", "B3": S + A, "B4": S + B}),
    "xlsx with a link": xlsx(
        {"C3": "Page", "C4": "About", "C5": S + B}, '<hyperlinks><hyperlink ref="C4" r:id="r1"/></hyperlinks>', S + A
    ),
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_gives_its_urls(kind):
    check_lists([write(LISTS[kind])])
    assert listed(LISTS[kind])[0] == {A: 0, B: 0}


@pytest.mark.parametrize("path", [B, "/news,12,3400.html", "/?size=s,m,l", "/a;b=c", "/wiki/Go_(game)", "/my file.pdf"])
def test_a_line_is_one_url_whatever_is_in_it(path):
    assert listed(S + path)[0] == {path.replace(" ", "%20"): 0}


@pytest.mark.parametrize(
    ("encoding", "path"),
    [("utf-8-sig", "/café"), ("utf-16", "/café"), ("cp1252", "/café"), ("cp1251", "/каталог"), ("cp932", "/ページ")],
)
def test_encodings(encoding, path):
    assert listed(f"{S}{path}\n{S}/\n".encode(encoding))[0] == {path: 0, "/": 0}


EXPORTS = {
    "clicks": [
        f"Page,Impressions,Clicks,CTR\n{S}/a,9000,1234,1%\n{S}/b,100,5,5%\n",
        f"Häufigste Seiten;Klicks;Impressionen\n{S}/a;1.234;9.000\n{S}/b;5;100\n",
        f"上位のページ,クリック数,表示回数\n{S}/a,1234,9000\n{S}/b,5,100\n",
        f"Kurasa,Mibofyo,Maonyesho,CTR,Nafasi\n{S}/a,1234,12340,10%,3.2\n{S}/b,5,100,5%,7\n",
        f"URL,Clicks\n{S}/a,1200\n{S}/a#x,30\n{S}/a?utm_source=y,4\n{S}/b,5\n",
        json.dumps({"rows": [{"keys": [S + "/a"], "clicks": 1234}, {"keys": [S + "/b"], "clicks": 5}]}),
        f"Page,Vorherige Klicks,Klicks\n{S}/a,1,1234\n{S}/b,90,5\n",
        f"Page,2/1/26 - 2/28/26 Clicks,1/1/26 - 1/31/26 Clicks\n{S}/a,1234,1\n{S}/b,5,90\n",
        ods(Pages=[["Page", "Clicks"], [S + "/a", 1234], [S + "/b", 5.125]]),
    ],
    "views": [
        '# Report, "all\n# 2026\nPath,Views per user,Views\n,9,"1,239",Total\n(not set),1,3\n/a,2,"1,234"\n/b,1,5\n',
        "Page;Vues\n/a;1\u202f234\n/b;5\n\nJour;Vues\n1;7\n2;8\n3;9\n",
        "# Pages\nPath,Views\n/a,1234\n/b,5\n\n# Landings\nLanding page,Sessions\n/a,70\n",
        "# ---\n# Pages\n# ---\n# Start date: 20260201\nPath,Views\n/a,1234\n/b,5\n\n"
        "# Start date: 20260101\nPath,Views\n/a,70\n/b,9\n",
        "# ---\n# May\nPath,Views\n/a,1200\n/b,5\n# ---\n# June\nPath,Views\n/a,34\n",  # two exports, joined
        "Path,Date comparison,Views\n/a,% change,12\n/a,Feb 1 - 28,1234\n/a,Jan 1 - 31,95\n"
        "/b,% change,4\n/b,Feb 1 - 28,5\n/b,Jan 1 - 31,1\n",
        zipped({"exits.csv": "Page,Views\n/a,2000\n/b,9", "pages.csv": "Page,Views\n/a,1234\n/b,5"}),
        zipped({"1.csv": "Page,Visitors\n/a,9\n/b,2", "2.csv": "Page,Views\n/a,1234\n/b,5"}),
        zipped({"may.csv": "Page,Views\n/a,1200\n/b,5", "june.csv": "Page,Views\n/a,34"}),
        ods(Top=[["Best", "Views"], ["/a", 1234]], All=[["Page", "Views"], ["/a", 1234], ["/b", 5]]),
        "Views,Page\n1234,/a\n#N/A,/b\n5,/b\n",
        "Hostname,Path,Views\nsite.example,/a,1234\nsite.example,/b,5\nblog.example,/c,2\n",
        f"Label,Pageviews,Bounce Rate,Exit rate,Metadata: url\n/a,1234,1%,2%,{S}/a\n/b,5,1%,2%,{S}/b\n",
    ],
    "estimated visits": [
        f"Keyword,Position,Search Volume,URL,Traffic (%),Traffic\nx,1,900,{S}/a,9,1233.90\ny,2,80,{S}/b,1,5.125\n"
    ],
    "visits": ["Ukurasa,Mitazamo\n/a,1234\n/b,5\n", "   1234 /a\n      5 /b\n", f"{S}/a,1234\n{S}/b,5\n"],
}


@pytest.mark.parametrize(("unit", "export"), [(unit, export) for unit in EXPORTS for export in EXPORTS[unit]])
def test_an_export_gives_its_visits(unit, export):
    visits, note = listed(export)
    assert visits == {"/a": 1234, "/b": 5}
    assert f"with {unit} from" in note


def test_a_comparison_gives_todays_visits_to_todays_urls():
    export = "Old traffic,Traffic,Previous URL,Current URL\n1,90,/a,/b\n0,70,,/b\n5,0,/lost,\n"
    assert listed(export)[0] == {"/a": 0, "/b": 160, "/lost": 0}


def test_the_table_of_pages_counts_each_visit_once(serve, cli):
    site = serve({"/": links("/old"), "/old": redirect("/new"), "/new": page()})
    cli("crawl", site, "--urls", write("Page,Views\n/old,10\n/new,5\n"), "--csv")
    rows = csv.DictReader(Path("sitemap.csv").read_text("utf-8-sig").splitlines())
    assert {row["url"]: row["visits"] for row in rows} == {site: "0", site + "new": "15", site + "old": ""}


def test_the_whole_url_is_preferred_to_a_label_that_shows_its_end():
    export = f"Label,Visits,Bounces,Exits,URL\n/a,7,1,1,{S}/blog/a\n/index,5,1,1,{S}/\n"
    assert listed(export)[0] == {"/blog/a": 7, "/": 5}


@given(st.integers(0, 10**11), st.sampled_from([",", ".", " ", "\xa0", "'", ""]))
def test_thousands_in_any_locale(number, mark):
    assert number_in(f"{number:,}".replace(",", mark)) == number


def test_the_note_says_what_was_used_and_what_was_left_out():
    pages = f"Top pages,Clicks\n{S}/docs/a,3\n{S}/blog/b,2\nhttps://other.example/,1\nTotal,6\n"
    assert listed(zipped({"Queries.csv": "Query,Clicks\ntea,1\n", "Pages.csv": pages}), root=S + "/docs/") == (
        {"/docs/a": 3},
        'list: 1 URL from Pages.csv, column "Top pages", with clicks from column "Clicks"; '
        "left out 1 row outside /docs/, 1 row on another host, 1 row with no URL.",
    )


def test_spellings_of_the_site_are_kept_as_listed():
    visits, _ = listed("http://site.example/a\nwww.site.example/b\nsite.example")
    assert set(visits) == {"http://site.example/a", "https://www.site.example/b", "/"}


def test_a_move_between_domains_needs_external():
    old = "https://old.example/a"
    assert "every row is on another host, such as old.example, and --external" in listed(old)[1]
    assert "--base-url" in listed(old, root=NO_BASE_URL)[1]
    assert listed(f"{old},{S}/new", external=True)[0] == {old: 0}
    assert listed(f"{old},{S}/new")[0] == {"/new": 0}


def test_units_are_never_mixed():
    visits, notes = listed(f"URL,Clicks\n{S}/a,7", hit("/a") + hit("/b"), f"URL,Clicks\n{S}/a,2")
    assert visits == {"/a": 9, "/b": 0}
    assert "hits (not added to the clicks)" in notes


def test_the_most_visited_are_kept(monkeypatch):
    monkeypatch.setattr(Options, "max_pages", 2)
    visits, notes = listed("Page,Views\n" + "".join(f"/{n},{n * 7 % 20}\n" for n in range(20)), max_pages=2)
    assert visits == {"/17": 19, "/14": 18}
    assert "Only the 2 most visited" in notes


REQUESTS = [
    ("GET", "/a", 200),
    ("GET", "/a?secret=1", 304),
    ("GET", "/caf%C3%A9", 200),
    ("GET", "/gone", 404),
    ("GET", "/probe.php", 301),
    ("POST", "/form", 200),
    ("GET", "/app.js?v=1", 200),
]
LOGS = {
    "combined": "junk\n" + "".join(hit(t.replace("%", "\\x"), s, m) for m, t, s in REQUESTS),
    "vhosts": "".join(hit(t, s, m, "www.site.example:443") + hit("/no", host="b.example:80") for m, t, s in REQUESTS),
    "one foreign host": "".join(hit(t, s, m, "origin.cdn.example") for m, t, s in REQUESTS),
    "proxy probe": "".join(hit(t, s, m) for m, t, s in REQUESTS) + hit("http://probe.example/no"),
    "IIS": "#Fields: sc-status cs-method cs-uri-stem\n200 GET /a\n"
    "#Fields: cs-method cs-uri-stem cs-uri-query sc-status\n"
    + "".join(f"{m} {t.partition('?')[0]} {t.partition('?')[2] or '-'} {s}\n" for m, t, s in REQUESTS[1:]),
    "CloudFront": "#Version: 1.0\n#Fields: cs-method cs(Host) cs-uri-stem sc-status x-host-header\n"
    + "".join(f"{m}\td1.cdn.example\t{t.replace('%', '%25')}\t{s}\tsite.example\n" for m, t, s in REQUESTS),
    "load balancer": "".join(
        f'h2 app/x 192.0.2.7:5 0.1 {s} {s} 34 366 "{m} {S}:443{t} HTTP/2.0" "-"\n' for m, t, s in REQUESTS
    ),
    "Caddy": json_lines(
        {"msg": "started"},
        *({"request": {"method": m, "host": "site.example", "uri": t}, "status": s} for m, t, s in REQUESTS),
    ),
    "Cloudflare": json_lines(
        *({"ClientRequestMethod": m, "ClientRequestURI": t, "EdgeResponseStatus": s} for m, t, s in REQUESTS)
    ),
    "nginx JSON": json_lines(*({"request": f"{m} {t} HTTP/2.0", "status": str(s)} for m, t, s in REQUESTS)),
    "CSV": "Referer,Method,URL,Status\n" + "".join(f"{S}/no,{m},{t},{s}\n" for m, t, s in REQUESTS),
}


@pytest.mark.parametrize("kind", LOGS)
def test_a_log_gives_its_successful_gets_of_pages(kind):
    check_lists([write(LOGS[kind])])
    assert listed(LOGS[kind], external=True)[0] == {"/a": 2, "/café": 1}


def test_a_log_of_several_other_sites_is_not_this_ones():
    visits, note = listed(hit("/a", host="a.example") + hit("/b", host="b.example"), external=True)
    assert (visits, note) == ({}, "list: 0 URLs from a log; left out 2 rows on another host.")


@pytest.mark.parametrize("row", [hit, "Page,Views\n{},1".format, f"URL,Clicks,Sessions\n{S}{{}},1,1".format])
@pytest.mark.parametrize(
    ("asked", "kept"),
    [
        ("/list?sid=1&page=7&name=Ann", "/list?page=7"),
        (f"/list?page={TOKEN}", "/list"),
        ("/list?page=ann%40mail.example", "/list"),
        ("/list?page=/reset%3Fk%3D1", "/list"),
        ("/list?token=12", "/list"),
        ("/list;sid=12", "/list"),
        (f"/share/{TOKEN}", None),
        ("/password/reset/ab12", None),
        (f"/item/{TOKEN}", f"/item/{TOKEN}"),
    ],
)
def test_only_what_the_site_makes_public_is_kept_of_a_visitors_url(row, asked, kept):
    visits, _ = listed(row(asked), linked=["/blog?page=2", "/x?token=demo", f"/item/{TOKEN[::-1]}"])
    assert visits == ({kept: 1} if kept else {})


def test_paths_with_numbers_in_an_unknown_language_are_taken_for_visitors():
    assert listed("Ukurasa,Mitazamo\n/a?k=1,3\n/b,9")[0] == {"/a": 0, "/b": 0}


def test_a_list_keeps_its_queries():
    assert listed(f"URL,Clicks\n{S}/old.php?id=7,3")[0] == {"/old.php?id=7": 3}


def test_names_are_not_tokens():
    names = ["iphone-15-pro-max-256gb", "Base64EncodingStream.html", "2026-01-31-ipv6-in-10-steps", "X509TrustManager"]
    codes = [TOKEN, "550e8400-e29b-41d4-a716-446655440000", "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"]
    assert [text for text in names + codes if looks_private(text)] == codes


def test_a_log_that_is_cut_short_gives_what_it_had():
    whole = gzip.compress("".join(hit(f"/{n % 50}") for n in range(20_000)).encode())
    check_lists([write(whole[:-2000])])
    visits, note = listed(whole[:-2000])
    assert len(visits) == 50
    assert 15_000 < sum(visits.values()) < 20_000
    assert "the rest of it is damaged or cut short" in note


def encrypted():
    archive = bytearray(zipped({"Pages.csv": "/a"}))
    archive[archive.index(b"PK\x01\x02") + 8] |= 1
    return bytes(archive)


def bomb():
    archive = bytearray(zipped({"Pages.csv": "/a"}))
    archive[archive.index(b"PK\x01\x02") + 27] = 0x7F  # the high byte of its size
    return bytes(archive)


REFUSALS = {
    "Looked for URLs": ["", "\x1f", "Query,Clicks\ntea,3\n", "john.doe\nand/or\n", hit("/a", 404), zipped({"a": "b"})],
    "needs a column of page paths": [
        "# Report\nPage title and screen class,Views\nHome,9\nindex.php,5\n",
        f"# Report\nSidtitel,Visningar\nHem,9\nSe {S}/a nu,5\nOm oss,2\n",
    ],
    "a PDF": [f"%PDF-1.7\n{S}/a", zipped({"a.pdf": "%PDF-1.7"})],
    "neither text": [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1"],
    "is HTML": [links("/a")],
    "index of 1 XML sitemap": [f"<sitemapindex><sitemap><loc>{S}/1.xml</loc></sitemap></sitemapindex>"],
    "damaged": [zipped({"a": "/a"})[:40], gzip.compress(b"/a")[:15], '["/a", "/'],
    "encrypted": [encrypted(), b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)],
    "nearly empty sheet": [xls((0, 0), (65535, 255)), xlsb((0, 0), (1_048_575, 16_383))],
    "ZIP bomb": [bomb()],
    "archives within": [gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"/a"))))],
    "Word": [zipped({"word/document.xml": "<w/>"})],
    "looks like a log": [
        f'2026/03/01 10:00:00 [error] client: 192.0.2.7, referrer: "{S}/a?k={TOKEN}"',
        f"10:00:00|GET|/a?k={TOKEN}|404",
    ],
}


@pytest.mark.parametrize(("cause", "content"), [(c, each) for c in REFUSALS for each in REFUSALS[c]], ids=lambda _: "")
def test_a_file_that_gives_nothing_is_refused(cause, content):
    with pytest.raises(OptionError, match=cause) as refusal:
        check_lists([write(content)])
    assert TOKEN not in str(refusal.value)


def test_an_xls_with_a_gap_that_costs_little_is_read():
    assert listed(xls((0, 0), (9000, 0)))[0] == {"/a": 0}


def test_a_bad_file_is_refused_before_any_request(serve, cli):
    site = serve({"/": page()})
    assert "missing.csv" in cli("crawl", site, "--urls", "missing.csv").error
    assert "holds no URLs" in cli("crawl", site, "--urls", write("hello")).error
    assert site.paths == []


def test_listed_urls_are_fetched_and_no_token_is(serve, cli):
    site = serve({"/": links("/?page=2"), "/?page=2": page(), "/lost": page(), "/old": redirect("/")})
    log = write(hit(f"/lost?key={TOKEN}") + hit("/old") + hit(f"/reset/{TOKEN}"), "access.log")
    assert site.short(sitegraph.crawl(site, urls=[log]).audit().orphans) == ["/lost"]
    assert "/old" in site.paths
    assert TOKEN not in "".join([*site.paths, *cli("crawl", site, "--urls", log, "--json", "-")[1:]])


@settings(max_examples=60)
@given(
    rows=st.dictionaries(st.text("abc,;", max_size=4).map("/a{}.html".format), st.integers(0, 9999), min_size=1),
    title=st.text('ab ,;"\n\t|', max_size=6),
    order=st.permutations(range(3)),
    delimiter=st.sampled_from(",;\t"),
)
def test_any_well_formed_table_is_read_back(rows, title, order, delimiter):
    table = [["Page", "Clicks", "Title"], *([S + path, f"{clicks:,}", title] for path, clicks in rows.items())]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([row[at] for at in order] for row in table)
    assert listed(text.getvalue())[0] == rows


@given(st.sampled_from([*LISTS.values(), *LOGS.values()]), st.integers(0, 600), st.binary(max_size=4))
def test_damage_never_loses_the_crawl(content, at, junk):
    content = content.encode() if isinstance(content, str) else content
    damaged = content[:at] + junk + content[at + 2 :]
    with suppress(OptionError):
        check_lists([write(damaged)])
    assert listed(damaged)[1].startswith("list: ")


def test_a_saved_crawl_lists_what_it_published(serve, cli):
    pdf = text("%PDF", "application/pdf")
    home = links("/a", "/was", "/dead", "/price.pdf", extra='<img src="/logo.png">')
    old = serve(
        {"/": home, "/a": page(), "/was": redirect("/a"), "/price.pdf": pdf, "/logo.png": text("", "image/png")}
    )
    sitegraph.crawl(old, urls=write("url,clicks\n/a,7\n")).save("old.db")
    asked = len(old.requests)
    new = serve({"/": links("/b"), "/b": page(), "/a": redirect("/b")})
    site = sitegraph.crawl(new, urls="old.db")
    answers = {new.short([each.url])[0]: (each.status, each.visits) for each in site.audit().listed}
    assert answers == {"/": (200, 0), "/a": (200, 7), "/was": (404, 0), "/price.pdf": (404, 0)}
    assert "taken as this site's" in site.summary()
    assert len(old.requests) == asked
    assert listed(Path("old.db").read_bytes(), external=True)[0][old + "a"] == 7
    assert "save to another file" in cli("crawl", new, "--urls", "old.db", "--save", "old.db", "--overwrite").error
    write(Path("old.db").read_bytes()[:5000], "cut.db")
    assert "cut.db is damaged" in cli("crawl", new, "--urls", "cut.db").error
