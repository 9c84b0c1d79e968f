"""A site of any size, computed from page numbers, so that it needs no disk.

Pages form a tree: page 0 is `/`, its children are `/1/` to `/10/`, and those of page 1 are `/1/11/`
to `/1/20/`. Each has 20 links: a menu, its parent, its children, and cross links for the rest.
"""

LINKS = 20
MENU = range(5)
CHILDREN = 10
PROSE = "<p>This paragraph gives the page some text to read past, as a real page has.</p>\n" * 12


class GeneratedSite:
    def __init__(self, size: int) -> None:
        # Each path is wanted about 20 times, and the server competes with the crawler for CPU.
        self.paths = ["/"]
        for number in range(1, size):
            self.paths.append(f"{self.paths[parent(number)]}{number}/")

    def find(self, path: str) -> int | None:
        """The number of the page at `path`."""
        name = path[:-1].rpartition("/")[2]
        number = int(name) if name.isdecimal() else 0
        return number if number < len(self.paths) and self.paths[number] == path else None

    def links(self, number: int) -> list[int]:
        size = len(self.paths)
        first_child = number * CHILDREN + 1
        links = [*MENU[:size], parent(number), *range(first_child, min(first_child + CHILDREN, size))]
        # A tuple of integers hashes alike in every run, and far faster than a generator is seeded.
        return links + [hash((number, slot, size)) % size for slot in range(len(links), LINKS)]

    def html(self, number: int) -> str:
        items = [f'<li><a href="{self.paths[link]}">Page {link}</a></li>\n' for link in self.links(number)]
        return (
            f'<!DOCTYPE html>\n<html lang="en">\n<head><title>Page {number}</title></head>\n'
            f"<body>\n<h1>Page {number}</h1>\n{PROSE}<ul>\n{''.join(items)}</ul>\n</body>\n</html>\n"
        )


def parent(number: int) -> int:
    return max(number - 1, 0) // CHILDREN
