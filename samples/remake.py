"""Remake the pictures and the report in samples/, and the outputs of notebooks/. It needs Chromium and `.[test]`."""

import shutil
import subprocess
import sys
from base64 import b64decode, b64encode
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbclient
import nbformat
import numpy as np
from markdown_it import MarkdownIt
from PIL import Image
from playwright.sync_api import Browser, sync_playwright
from scipy.spatial import KDTree

import sitegraph
from sitegraph.draw.style import VIEWS

SAMPLES = Path(__file__).resolve().parent
MAX_NODES = {"tree": 28, "links": 200}  # so that they can be read in the gallery, whose commands have these too


def remake_seed_shop() -> None:
    site = sitegraph.crawl("site")
    site.write("sitemap.dot", "tree-dot")
    site.draw("sitemap.svg")
    site.write("report.html")
    save("map.png", site.render("png"))
    save("visits.png", sitegraph.crawl("site", urls="clicks.csv").render("png", color="visits"))
    relaunched = site.what_if(
        move={"/guides/saving-seed/*": "/seed-saving/*"},
        pages={"/shop/flowers/poppy.html": "Poppy"},
        add={"/shop/flowers/": ["/shop/flowers/poppy.html"]},
        remove=["/blog/pigeons.html", ("/*", "/about/visit.html")],
    )
    save("diff.png", site.diff(relaunched).render("png"))


def remake_large_shop(browser: Browser) -> None:
    with TemporaryDirectory() as folder, chdir(folder):
        subprocess.run([sys.executable, SAMPLES.parent / "benchmarks/example_sites.py", "."], check=True)
        site = sitegraph.crawl("shop", client="Fell and Tarn", author="Ada Price")
        for view in VIEWS:
            save(f"shop-{view}.png", site.render("png", view=view, max_nodes=MAX_NODES.get(view)))
        [report] = site.write("report.html")
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(report.resolve().as_uri())
        page.wait_for_selector("html.ready")
        save("shop-report.png", page.screenshot())
        page.goto(f"{page.url}#explorer?page=/camping/tents/")
        page.wait_for_timeout(1500)  # for the map to open and scroll
        save("shop-explorer.png", page.screenshot())


def remake_job_summary(browser: Browser) -> None:
    """The Markdown report, styled roughly as a CI service shows it."""
    with chdir("handbook"):
        markdown = sitegraph.crawl("site").render("markdown").decode()
    page = browser.new_page(viewport={"width": 900, "height": 100})
    style = "body { font: 15px/1.5 sans-serif; margin: 24px } code { background: #eee; padding: 2px 4px }"
    page.set_content(f"<style>{style}</style>{MarkdownIt().render(markdown)}")
    save("job-summary.png", page.screenshot(full_page=True))


def save(name: str, png: bytes) -> None:
    (SAMPLES / name).write_bytes(shrunk(png))


def remake_notebook(file: Path) -> None:
    notebook = nbformat.read(file, as_version=4)
    nbclient.execute(notebook, cwd=str(file.parent), record_timing=False)
    notebook.metadata.language_info = {"name": "python"}  # the rest tells only of this machine
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # A progress bar leaves an empty output behind.
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
            for output in cell.outputs:
                fit_for_github(output.get("data", {}))
    nbformat.write(notebook, file)


def fit_for_github(forms: dict[str, str]) -> None:
    if "<iframe" in forms.get("text/html", ""):
        del forms["text/html"]  # it would show as a blank, and the plain text says why
    if "image/png" in forms:
        forms["image/png"] = b64encode(shrunk(b64decode(forms["image/png"]))).decode()


def shrunk(png: bytes) -> bytes:
    """In its 256 commonest colours, which takes a third of the bytes. Pillow's own choice tints the flat ones."""
    pixels = np.asarray(Image.open(BytesIO(png)).convert("RGB"))
    packed, places, counts = np.unique(pixels @ (1 << 16, 1 << 8, 1), return_inverse=True, return_counts=True)
    colours = packed[:, None] >> (16, 8, 0) & 255
    palette = colours[np.argsort(-counts, kind="stable")[:256]]
    image = Image.fromarray(KDTree(palette).query(colours)[1].astype(np.uint8)[places].reshape(pixels.shape[:2]))
    image.putpalette(palette.astype(np.uint8).tobytes())
    image.save(file := BytesIO(), "png", optimize=True)
    return file.getvalue()


if __name__ == "__main__":
    with chdir(SAMPLES), sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        remake_seed_shop()
        remake_large_shop(chromium)
        remake_job_summary(chromium)
    for each in sorted(SAMPLES.parent.glob("notebooks/*.ipynb")):
        remake_notebook(each)
