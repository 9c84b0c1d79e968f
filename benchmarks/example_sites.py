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
    "Clothing": ["Jackets", "Fleeces", "Trousers", "Base layers", "Gloves"],
    "Footwear": ["Boots", "Trail shoes", "Socks"],
    "Camping": ["Tents", "Sleeping bags", "Stoves", "Rucksacks"],
}
JOURNAL = {  # each topic's posts, and the department whose products they mention
    "Walks": ("{} in a day", "{} in winter", "Footwear"),
    "Wild camps": ("A night on {}", "Sunrise from {}", "Camping"),
    "Kit tests": ("What we wore on {}", "Rain on {}", "Clothing"),
}
HILLS = ["Blencathra", "Helvellyn", "Skiddaw", "Great Gable", "Pillar", "Bowfell", "Catbells", "Fairfield", "Haystacks"]
HILLS += ["Grasmoor", "High Street", "Wetherlam", "Red Pike", "Place Fell"]
BRANDS = ["Alder", "Brisk", "Cairn", "Dunlin", "Esker", "Firth"]


class Site:
    """Writes pages that share a menu and a footer."""

    def __init__(self, root: Path, name: str, origin: str, menu: Links, footer: Links) -> None:
        self.root, self.name, self.origin, self.menu, self.footer = root, name, origin, menu, footer
        self.listed: list[str] = []

    def write(self, path: str, text: str) -> None:
        file = self.root / (path[1:] + ("index.html" if path.endswith("/") else ""))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def page(self, path: str, title: str, links: Links, *, trail: Links | None = None, canonical: str = "") -> None:
        if not canonical:
            self.listed.append(path)
        crumbs = f'<nav aria-label="Breadcrumb">{anchors([self.menu[0], *trail])}</nav>\n' if trail else ""
        self.write(
            path,
            f'<!DOCTYPE html>\n<html lang="en">\n<head><meta charset="utf-8">\n'
            f"<title>{escape(title)} | {self.name}</title>\n"
            f'<meta name="description" content="{escape(title)}, from {self.name}.">\n'
            f'<link rel="canonical" href="{canonical or path}"></head>\n<body>\n<nav>{anchors(self.menu)}</nav>\n'
            f"{crumbs}<main><h1>{escape(title)}</h1>\n{anchors(links)}</main>\n"
            f"<footer>{anchors(self.footer)}</footer>\n</body>\n</html>\n",
        )

    def listing(self, path: str, title: str, items: Links, size: int, trail: Links) -> None:
        """A list of items over as many pages as it takes, each linked to its neighbours."""
        paths = [path, *(f"{path}page/{number}/" for number in range(2, (len(items) - 1) // size + 2))]
        for at, here in enumerate(paths):
            near = [(paths[n], f"Page {n + 1}") for n in range(max(0, at - 2), min(at + 3, len(paths))) if n != at]
            links = items[at * size : (at + 1) * size] + near
            self.page(here, f"{title}, page {at + 1}" if at else title, links, trail=trail)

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
    journal, help_, about = link("/", "Journal"), link("/", "Help"), link("/", "About us")
    menu = [("/", "Home"), *(link("/", name) for name in DEPARTMENTS), journal, help_, about]
    footer = [link("/help/", "Delivery"), ("/help/Returns/", "Returns")]  # the page is /help/returns/
    site = Site(root, "Fell and Tarn", "https://shop.example", menu, footer)
    stock = {name: write_department(site, name, random) for name in DEPARTMENTS}
    posts = write_journal(site, journal, stock, random)
    site.page("/", "Outdoor clothing and equipment", [*(each[0] for each in stock.values()), ("/sale/", "Sale")])
    site.redirect("/sale/", "/clothing/")
    branches = {
        help_: ["Delivery", "Returns", "Size guide", "Repairs", "Contact"],
        about: ["Our story", "The Keswick shop", "Jobs"],
    }
    for head, titles in branches.items():
        pages = [link(head[0], title) for title in titles]
        site.page(*head, pages)
        for page in pages:
            site.page(*page, random.sample(posts, 2) if head == about else [], trail=[head])
    site.page(*link("/help/", "Gift cards"), [], trail=[help_])  # an orphan
    island = [link(about[0], title) for title in ("Open day", "Photo competition")]
    for page in island:
        site.page(*page, island, trail=[about])
    site.finish()


def write_department(site: Site, name: str, random: Random) -> Links:
    """Its categories and their products, which are returned."""
    department, stock = link("/", name), []
    categories = [link(department[0], kind) for kind in DEPARTMENTS[name]]
    site.page(*department, categories)
    for category in categories:
        names = [f"{random.choice(BRANDS)} {category[1]} {100 + n}" for n in range(random.randrange(20, 90))]
        products = [link("/products/", each) for each in names]
        for item in products:
            links = random.sample(products, 2)
            if name != "Camping":
                links.append(link("/help/", "Size guide"))
            if category[1] == "Tents":
                links.append(("/files/pitching.pdf", "How to pitch it"))  # broken
            site.page(*item, links, trail=[department, category])
        site.listing(*category, products, 12, [department])
        stock += products
    return stock


def write_journal(site: Site, journal: tuple[str, str], stock: dict[str, Links], random: Random) -> Links:
    """Its topics and their posts, which are returned."""
    topics, everything = [link(journal[0], name) for name in JOURNAL], []
    for topic in topics:
        *titles, department = JOURNAL[topic[1]]
        hills = HILLS[: random.randrange(8, len(HILLS))]
        posts = [link(journal[0], title.format(hill)) for hill, title in product(hills, titles)]
        for post in posts:
            links = random.sample(stock[department], 2)
            if random.random() < 0.05:
                links.append(link("/products/", f"{random.choice(BRANDS)} Classic"))  # broken: no longer sold
            site.page(*post, links, trail=[journal, topic])
        site.listing(*topic, posts, 10, [journal])
        everything += posts
    site.page(*journal, topics)
    return everything


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write_blog(folder / "blog")
    write_shop(folder / "shop")
