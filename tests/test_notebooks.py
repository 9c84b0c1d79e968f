"""The notebooks run in a real kernel, and results show in one."""

import json
import shutil
import subprocess
import sys
from base64 import b64decode
from html import escape
from pathlib import Path

import nbformat
import pytest
from browser import browse, chromium  # noqa: F401

import sitegraph
from sitegraph import SitegraphError, Sitemap
from sitegraph.errors import OutputError

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
HOSTILE = '</pre></iframe></script>"><img src=x onerror=alert(1)> $a$ &amp;'


def executed(notebook):
    """The outputs of each code cell. It has its own process, since the client leaves an event loop and sockets open."""
    Path("notebooks").mkdir()
    nbformat.write(notebook, "notebooks/it.ipynb")
    script = "import json, nbclient, nbformat; print(json.dumps(nbclient.execute(nbformat.read('it.ipynb', 4))))"
    run = subprocess.run([sys.executable, "-c", script], cwd="notebooks", capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return outputs_of(json.loads(run.stdout))


def outputs_of(notebook):
    """Each as its forms by name, less the empty one that a progress bar leaves."""
    cells = [cell["outputs"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    forms = [[{each["name"]: each["text"]} if "text" in each else each["data"] for each in cell] for cell in cells]
    return [list(filter(None, cell)) for cell in forms]


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("1-first-map", ["Found 4 broken links", "4 clicks from the start page"]),
        ("2-site-audit", ["brought in 2 pages", "cut off 3 pages", "29 -> 29 pages\n\nFixed findings (2)"]),
        ("3-link-analysis", ["5 pages hang on 'Field notes'", "Field notes, page 2", "with the hub"]),
    ],
)
def test_a_notebook_runs_and_shows_what_was_committed(sample, name, claims):
    shutil.copytree(sample, "samples/site")
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4)
    committed, fresh = outputs_of(notebook), executed(notebook)
    assert [file.name for file in Path("notebooks").iterdir()] == ["it.ipynb"]
    assert pictures_and_streams(fresh) == pictures_and_streams(committed), "run samples/remake.py"
    for cells in committed, fresh:
        said = "".join(forms.get("text/plain") or forms["stdout"] for cell in cells for forms in cell)
        assert [claim for claim in claims if claim not in said] == []


def pictures_and_streams(cells):
    return [{name for forms in cell for name in forms} - {"text/html"} for cell in cells]


@pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.stem)
def test_a_committed_notebook_shows_on_github(file):
    notebook = nbformat.read(file, 4)
    nbformat.validate(notebook)
    outputs = [forms for cell in outputs_of(notebook) for forms in cell]
    assert any("image/png" in forms for forms in outputs)
    assert {name for forms in outputs for name in forms} <= {"image/png", "text/html", "text/plain", "stdout"}
    words = "".join(text for forms in outputs for name, text in forms.items() if name != "image/png")
    stripped, private = ("<script", "<iframe", "<svg", "data:"), ("/tmp/", "/home/", "/Users/", "site-packages")
    assert [each for each in (*stripped, *private) if each in words] == []
    assert file.stat().st_size < 400_000


def test_a_sitemap_shows_as_a_png_and_its_summary():
    code = "import sitegraph\nsitegraph.Sitemap.from_links({'/': ['/a']})"
    [[picture, summary]] = executed(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]))
    assert b64decode(picture["image/png"]).startswith(b"\x89PNG")
    assert "2 pages, none over 1 click deep" in summary["text/plain"]


def test_without_graphviz_a_sitemap_shows_its_summary_and_why(monkeypatch):
    def fail(*_):
        raise OutputError("No working Graphviz was found.")

    monkeypatch.setattr("sitegraph.draw.picture", fail)
    html = Sitemap.from_links({"/": ["/a"]})._repr_html_()
    assert ("<img" in html, "2 pages" in html, "No working Graphviz" in html) == (False, True, True)


def test_a_sites_words_stay_words_in_a_cell(browse, folder):  # noqa: F811
    words = escape(HOSTILE)
    site = sitegraph.crawl(folder({"index.html": f'<title>{words}</title><a href="gone.html">{words}</a>'}))
    page = browse("".join(each._repr_html_() for each in (site, site.audit(), site.explore(height=500))))
    assert page.locator("img").count() == 1 < page.locator("img").evaluate("image => image.naturalWidth")
    assert HOSTILE[:15] in page.inner_text("pre")
    assert HOSTILE[:15] in page.inner_text("table")
    explorer = page.frame_locator("iframe")
    explorer.get_by_role("searchbox").fill("onerror")
    explorer.get_by_role("searchbox").press("Enter")
    explorer.get_by_text(HOSTILE).first.wait_for()
    assert page.locator("iframe").bounding_box()["height"] == 500


def test_frames_keep_their_types_when_values_or_rows_are_missing():
    site = Sitemap.from_links({"/": ["/a"], "/lost": []}, titles={"/a": "Apples"})
    pages, images = site.to_pandas(), site.to_pandas("images")
    kinds = pages[["title", "depth", "link_score", "indexable"]].dtypes.astype(str).tolist()
    assert kinds == ["string", "Int64", "Float64", "boolean"]
    assert (pages.depth.isna().tolist(), pages.title.isna().tolist()) == ([False, False, True], [True, False, True])
    assert (len(images), str(images.line.dtype)) == (0, "Int64")


def test_every_link_of_a_frame_joins_to_its_page(sample):
    site = sitegraph.crawl(sample)
    links = site.to_pandas("links").query("kind == 'hyperlink' and state != 'broken'")
    pairs = set(zip(links.source, links.lands_on.fillna(links.target), strict=True))
    assert {(a, b) for a, b in pairs if a != b} == {(a, b) for a, b in site.graph.edges if b in site}


def test_without_pandas_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(SitegraphError, match=r'pip install "sitegraph\[notebook\]"'):
        Sitemap.from_links({"/": []}).to_pandas()
