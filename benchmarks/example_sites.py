"""A made-up blog and shop with planted faults, for trying pictures and reports on sites that are no manuals.

python benchmarks/example_sites.py FOLDER      # writes FOLDER/blog and FOLDER/shop
"""

import argparse
from collections import defaultdict
from html import escape
from itertools import product
from pathlib import Path
from random import Random

Links = list[tuple[str, str]]  # paths, each with its text

DISHES = ["Soup", "Risotto", "Tart", "Salad", "Stew", "Flatbread", "Curry", "Gratin", "Noodles", "Pie"]
FOODS = ["Leek", "Tomato", "Lentil", "Mushroom", "Pumpkin", "Fennel", "Chickpea", "Spinach", "Walnut", "Beetroot"]
MANNERS = ["Quick", "Smoky", "Roasted", "Spiced", "Creamy"]
DEPARTMENTS = {
    "Clothing": ["Jackets", "Fleeces", "Trousers", "Base layers", "Gloves", "Hats"],
    "Footwear": ["Boots", "Trail shoes", "Sandals", "Socks"],
    "Camping": ["Tents", "Sleeping bags", "Stoves", "Lanterns", "Mats"],
    "Climbing": ["Ropes", "Harnesses", "Helmets"],
    "Packs": ["Rucksacks", "Daypacks"],
}
BRANDS = ["Alder", "Brisk", "Cairn", "Dunlin", "Esker", "Firth"]
COLOURS = ["Black", "Blue", "Green", "Red"]


class Site:
    """Writes pages that share a menu and a footer."""

    def __init__(self, root: Path, name: str, origin: str, menu: Links, footer: Links) -> None:
        self.root, self.name, self.origin, self.menu, self.footer = root, name, origin, menu, footer
        self.listed: list[str] = []

    def write(self, path: str, text: str) -> None:
        file = self.root / (path[1:] + "index.html" * path.endswith("/"))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def page(self, path: str, title: str, links: Links, canonical: str = "") -> None:
        if not canonical:
            self.listed.append(path)
        self.write(
            path,
            f'<!DOCTYPE html>\n<html lang="en">\n<head><meta charset="utf-8">\n'
            f"<title>{escape(title)} | {self.name}</title>\n"
            f'<link rel="canonical" href="{canonical or path}"></head>\n<body>\n<nav>{anchors(self.menu)}</nav>\n'
            f"<main><h1>{escape(title)}</h1>\n{anchors(links)}</main>\n"
            f"<footer>{anchors(self.footer)}</footer>\n</body>\n</html>\n",
        )

    def listing(self, path: str, title: str, items: Links, size: int, above: Links, canonical: str = "") -> None:
        """A list of items over as many pages as it takes, each linked to its neighbours."""
        paths = [path, *(f"{path}page/{number}/" for number in range(2, (len(items) - 1) // size + 2))]
        for at, here in enumerate(paths):
            near = [(paths[n], f"Page {n + 1}") for n in range(max(0, at - 2), min(at + 3, len(paths))) if n != at]
            links = above + items[at * size : (at + 1) * size] + near
            self.page(here, f"{title}, page {at + 1}" if at else title, links, canonical)

    def redirect(self, path: str, target: str) -> None:
        self.write(path, f'<!DOCTYPE html>\n<meta http-equiv="refresh" content="0; url={target}">\n')

    def finish(self) -> None:
        entries = "".join(f"<url><loc>{self.origin}{path}</loc></url>\n" for path in self.listed)
        self.write(
            "/sitemap.xml", f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>\n'
        )
        self.write("/robots.txt", f"Sitemap: {self.origin}/sitemap.xml\n")


def anchors(links: Links) -> str:
    return "".join(f'<a href="{path}">{escape(text)}</a>\n' for path, text in links)


def link(folder: str, title: str) -> tuple[str, str]:
    return f"{folder}{title.lower().replace(' ', '-')}/", title


def write_blog(root: Path) -> None:
    random = Random(1)
    menu = [("/", "Home"), *(link("/", title) for title in ("Recipes", "Tags", "Archive", "About"))]
    footer = [("/Contact/", "Contact"), link("/", "Privacy")]  # the page is /contact/
    site = Site(root, "Slow Kitchen", "https://blog.example", menu, footer)
    recipes = random.sample(list(product(MANNERS, FOODS, DISHES)), 450)
    posts = [link(f"/recipes/{2026 - n // 75}/", " ".join(words)) for n, words in enumerate(recipes)]
    tagged, dated = defaultdict(list), defaultdict(list)
    for number, (post, (_, food, dish)) in enumerate(zip(posts, recipes, strict=True)):
        tags = [link("/tags/", food), link("/tags/", dish)]
        for tag in tags:
            tagged[tag].append(post)
        dated[link("/archive/", post[0].split("/")[2])].append(post)
        related = [other for other, words in zip(posts, recipes, strict=True) if words[1] == food and other != post]
        links = tags + random.sample(related, 3)
        links += [("/guides/stock/", "our stock")] * (dish in ("Soup", "Stew", "Risotto"))
        links += [("/guides/pastry/", "the pastry guide")] * (dish in ("Tart", "Pie"))
        links += [("/guides/knives/", "a sharp knife")] * (number % 40 == 7)  # broken
        links += [(f"/recipes/2019/draft-{number}/", "an older version")] * (number % 90 == 31)  # broken
        links += [("/about-me/", "about me")] * (number % 25 == 3)  # redirects
        site.page(*post, links)
    site.page("/", "Vegetable cooking, slowly", posts[:5])
    site.listing("/recipes/", "Recipes", posts, 10, [])
    for path, title, groups, size in (("/tags/", "Tags", tagged, 12), ("/archive/", "Archive", dated, 25)):
        site.page(path, title, sorted(groups))
        for group, members in groups.items():
            site.listing(*group, members, size, [])
    guides = [("/guides/stock/", "How to make stock"), ("/guides/pastry/", "How to make pastry")]
    site.page("/about/", "About", [("/contact/", "Write to me"), *guides])
    for path, title in (*guides, link("/", "Contact"), link("/", "Privacy"), link("/", "Newsletter")):
        site.page(path, title, [])
    site.redirect("/about-me/", "/about/")
    island = [link("/course/", f"Lesson {number}") for number in range(1, 5)]
    for lesson in island:
        site.page(*lesson, island)
    site.finish()


def write_shop(root: Path) -> None:
    random = Random(2)
    departments = {link("/", name): kinds for name, kinds in DEPARTMENTS.items()}
    menu = [("/", "Home"), *departments, link("/", "Brands"), link("/", "Help")]
    footer = [link("/help/", "Delivery"), ("/help/Returns/", "Returns"), link("/", "About")]  # it is /help/returns/
    site = Site(root, "Fell and Tarn", "https://shop.example", menu, footer)
    branded, featured = defaultdict(list), []
    for department, kinds in departments.items():
        categories = [link(department[0], kind) for kind in kinds]
        site.page(*department, categories)
        for category in categories:
            size = random.randrange(40, 200)
            stock = [(random.choice(BRANDS), random.choice(COLOURS), 100 + n) for n in range(size)]
            products = [link("/products/", f"{brand} {category[1]} {model}") for brand, _, model in stock]
            facets = {link(category[0] + "colour/", colour): [] for colour in COLOURS}
            for item, (brand, colour, model) in zip(products, stock, strict=True):
                facets[link(category[0] + "colour/", colour)].append(item)
                branded[link("/brands/", brand)].append(item)
                links = [department, category, link("/brands/", brand), *random.sample(products, 4)]
                links += [link("/help/", "Size guide")] * (department[1] in ("Clothing", "Footwear"))
                links += [("/help/fitting-guide.pdf", "Fitting guide")] * (category[1] == "Harnesses")  # broken
                links += [link("/products/", f"Retired {category[1]} {model}")] * (random.random() < 0.004)  # broken
                site.page(*item, links)
            site.listing(*category, products, 12, [department, *facets])
            for (path, colour), members in facets.items():
                site.listing(path, f"{colour} {category[1].lower()}", members, 12, [category], canonical=category[0])
            featured.append(products[0])
    site.page("/", "Outdoor clothing and equipment", [*featured[::4], ("/sale/", "Sale")])
    site.redirect("/sale/", "/clothing/")
    site.page("/brands/", "Brands", sorted(branded))
    for brand, members in branded.items():
        site.listing(*brand, members, 24, [])
    topics = [link("/help/", topic) for topic in ("Delivery", "Returns", "Size guide", "Repairs", "Contact")]
    site.page("/help/", "Help", topics)
    for page in (*topics, link("/", "About"), *(link("/products/", f"Gift card {value}") for value in (20, 50))):
        site.page(*page, [])
    island = [link("/winter-2025/", title) for title in ("Offers", "Lookbook", "Competition")]
    for page in island:
        site.page(*page, island + featured[:3])
    site.finish()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_blog(folder / "blog")
    write_shop(folder / "shop")
