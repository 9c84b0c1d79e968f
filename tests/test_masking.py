"""Tokens in URLs reach no output, and the user's own reach no saved crawl."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sites import Reply, faults, links, page, redirect, urlset

import sitegraph
from sitegraph.masking import masked

OUTPUTS = [
    "--svg",
    "--html",
    "--json",
    "--csv",
    "--graphml",
    "--markdown",
    "--junit",
    "--text",
    "out.txt",
    "--extract-text",
    "out.jsonl",
]


@pytest.mark.parametrize(
    "url",
    [
        "/feed?token=S3CR3T",
        "/a.png?X-Amz-Credential=S3CR3T%2F2026&X-Amz-Signature=S3CR3T",
        "/map?key=AIzaS3CR3T&zoom=3",
        "/blob?sv=2026&sig=S3CR3T%3D",
        "/?apiKey=S3CR3T",
        "/cb#access_token=S3CR3T",
        "/login?next=%2Ffeed%3Ftoken%3DS3CR3T",
        "/login?next=/feed?token=S3CR3T",
        "/v/eyJhbGciOiJIUzI1.eyJzdWIiOiS3CR3T.S3CR3T/clip",
    ],
)
def test_secrets_are_masked(url):
    assert "S3CR3T" not in masked(url)


@pytest.mark.parametrize(
    "url", ["/?key=about-us", "/?code=DE", "/?code=SKU-12345", "/?pageToken=a1b2c3", "/?author=3", "/?design=x1y2z3"]
)
def test_ordinary_parameters_are_not(url):
    assert masked(url) == url


@given(st.lists(st.sampled_from(["?", "&", "=", "token", "key", "%3D", "%26", "a1b2c3", "/"])).map("".join))
def test_masking_twice_changes_nothing(text):
    assert masked(masked(text)) == masked(text)


def test_the_sites_tokens_reach_no_output_and_urls_stay_distinct(serve, cli):
    files = [f"/file?id=1&sig=S3CR3T{n}" for n in range(3)]
    url = serve({"/": links(*files, "/feed?token=S3CR3T", "/p?key=S3CR3T4"), "/p?key=S3CR3T4": links("/")})
    said = [cli("crawl", url, *OUTPUTS).out, cli("explain", "/").out, cli("explain", files[0]).out]
    said += [file.read_text() for file in Path().iterdir() if file.is_file()]
    assert not [text for text in said if "S3CR3T" in text]
    assert url.short(sitegraph.load().audit().broken_links) == [
        f"/file?id=1&sig={mask}" for mask in ("MASKED", "MASKED-2", "MASKED-3")
    ]
    assert set(files) < set(url.paths)
    assert cli("crawl", url, "--baseline", "sitemap.json", "--fail-on", "error").status == 0


def test_a_token_in_the_start_url_is_sent_to_the_site_and_saved_nowhere(serve, cli):
    other = serve({"*": page()})
    url = serve(
        {
            "/?access_token=S3CR3T99": links("/a?t=S3CR3T99", "/old", f"{other}?t=S3CR3T99"),
            "/a?t=S3CR3T99": links("/b?t=S3CR3T99"),
            "/b?t=S3CR3T99": links("#top"),
            "/old": redirect("/a?t=S3CR3T99"),
        }
    )
    start = url + "?access_token=S3CR3T99"
    site = sitegraph.crawl(start, save="crawl.db", depth=1, external=True)
    assert (len(site), faults(site)) == (2, [])
    assert "credentials are never saved" in cli("crawl", "--resume", "crawl.db", "--depth", "2").error
    assert len(sitegraph.crawl(start, resume="crawl.db", depth=2)) == 3
    assert b"S3CR3T" not in Path("crawl.db").read_bytes()
    assert "S3CR3T" not in str([(request.path, dict(request.headers)) for request in other.requests])


def test_a_credential_that_the_site_repeats_is_not_saved(serve):
    url = serve({"/": links("/file?sig=S3CR3T99"), "/file?sig=S3CR3T99": Reply("x", type="text/plain")})
    assert faults(sitegraph.crawl(url, header="Authorization: Bearer S3CR3T99", save="crawl.db")) == []
    assert "/file?sig=S3CR3T99" in url.paths
    assert b"S3CR3T" not in Path("crawl.db").read_bytes()


def test_an_xml_sitemap_lists_no_masked_url(serve):
    url = serve({"/": links("/p?key=S3CR3T4"), "/p?key=S3CR3T4": links("/"), "/sitemap.xml": urlset("/")})
    assert sitegraph.crawl(url).render("xml-sitemap").count(b"<loc>") == 1
