"""Remake everything in samples/ and the outputs of notebooks/, from samples/site. It needs Chromium and `.[test]`."""

import shutil
from base64 import b64decode, b64encode
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbclient
import nbformat
import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from scipy.spatial import KDTree

import sitegraph
from sitegraph.draw.style import VIEWS

SAMPLES = Path(__file__).resolve().parent


def remake_samples() -> None:
    site = sitegraph.crawl("site")
    site.write("sitemap.dot", "tree-dot")
    site.draw("sitemap.svg")
    site.write("report.html")
    for view in VIEWS:
        Path(f"{view}.png").write_bytes(shrunk(site.render("png", view=view)))
    Path("diff.png").write_bytes(shrunk(site.diff(edited_site()).render("png")))
    Path("report.png").write_bytes(screenshot(Path("report.html")))


def edited_site() -> sitegraph.Sitemap:
    """With one page added, one deleted, and one no longer linked."""
    with TemporaryDirectory() as folder:
        copy = Path(shutil.copytree("site", Path(folder, "site")))
        flowers, about = copy / "shop/flowers", copy / "about/index.html"
        poppy = (flowers / "cornflower.html").read_text().replace("Cornflower", "Poppy").replace("cornflower", "poppy")
        (flowers / "poppy.html").write_text(poppy)
        (flowers / "index.html").write_text((flowers / "index.html").read_text() + '<a href="poppy.html">Poppy</a>')
        (copy / "blog/pigeons.html").unlink()
        about.write_text(about.read_text().replace("visit.html", "../contact.html"))
        return sitegraph.crawl(copy)


def screenshot(file: Path) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 860})
        page.goto(file.resolve().as_uri(), wait_until="networkidle")
        return page.screenshot()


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
    with chdir(SAMPLES):
        remake_samples()
    for each in sorted(SAMPLES.parent.glob("notebooks/*.ipynb")):
        remake_notebook(each)
