"""Pages whose own text is nearly the same."""

import json
import random
from pathlib import Path

import pytest
from sites import links, page

import sitegraph


def prose(seed, words=120):
    return " ".join(f"w{n}" for n in random.Random(seed).choices(range(5000), k=words))


def site_of(serve, bodies):
    """With a template that is longer than any page's own text."""
    bodies = {f"/other-{n}": prose(f"other{n}") for n in range(6)} | bodies
    routes = {path: page(f"{body}<footer>{prose('footer', 900)}</footer>") for path, body in bodies.items()}
    return serve({"/": links(*bodies), **routes})


def towns(*names):
    return {f"/in-{name}": f"Repairs in {name}. {prose(1)} Visit us in {name}." for name in names}


@pytest.mark.parametrize("text", [prose(1), "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x5E00), k=300)))])
def test_pages_that_differ_by_a_name_are_one_cluster(serve, text):
    url = site_of(serve, {f"/in-{name}": f"{text} in {name}" for name in ("york", "leeds", "otley")})
    found = sitegraph.crawl(url).audit().of("near-duplicate")
    assert {page: each.related[0] for page, each in found.items()} == dict.fromkeys(
        (url + "in-leeds", url + "in-otley"), url + "in-york"
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"{prose(1)} {prose(2)}", f"{prose(1)} {prose(3)}"),
        ("Coming soon", "Coming soon"),
        (f"FloatBuffer {prose(1)}", f"DoubleBuffer {prose(1)}"),
        (f"{prose(1)}<pre>DROP TABLE</pre>", f"{prose(1)}<pre>DROP VIEW</pre>"),
        (prose(1), f"<link rel=canonical href=/a>{prose(1)}"),
        (f"<link rel=alternate hreflang=en-IE href=/b>{prose(1)}", prose(1)),
        (f"<html lang=en>{prose(1)}", f"<html lang=de>{prose(1)}"),
        ("<li>" + prose(1).replace(" ", "<li>"),) * 2,
    ],
    ids=["half", "stubs", "reference", "code", "canonical", "editions", "languages", "lists"],
)
def test_pages_that_have_a_reason_to_be_alike(serve, one, other):
    audit = sitegraph.crawl(site_of(serve, {"/a": one, "/b": other})).audit()
    assert not audit.of("near-duplicate") and not audit.not_checked


def test_each_model_may_have_a_page(serve):
    models = {f"/{name}": page(prose(1), title=f"Drill {name}") for name in ("X200", "X300")}
    url = site_of(serve, dict.fromkeys(models, ""))
    url.routes.update(models)
    assert not sitegraph.crawl(url).audit().of("near-duplicate")


def test_what_lists_findings_has_them_and_the_gate_too(serve, cli):
    assert "near-duplicate" not in cli("crawl", site_of(serve, towns("york", "leeds"))).out
    assert "note     Merge or rewrite" in cli("report", "--json", "out.json").out
    assert '"near-duplicate"' in Path("out.json").read_text()
    site = sitegraph.load()
    assert [each["check"] for each in json.loads(site.render("json"))["findings"]] == [
        each.check for each in site.audit().findings
    ]
    assert cli("report", "--fail-on", "error", "--severity", "near-duplicate=error").status == 1


def test_it_is_fixed_only_if_the_text_was_read(serve):
    url = site_of(serve, towns("york", "leeds"))
    old, key = sitegraph.crawl(url), ("near-duplicate", url + "in-leeds")
    url.routes["/in-leeds"] = page(prose(9))
    assert key in sitegraph.crawl(url, baseline=old).audit().baseline.fixed
    assert key in sitegraph.crawl(url, baseline=old, keep_pages=False).audit().baseline.not_compared
