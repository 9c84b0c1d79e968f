// Menus that keep the pages of one kind, section or segment.

const GROUPS = ["kind", "section", "segment"];
const MOST_CHOICES = 100; // on a flat site every page is a section

/** The menus of the columns that tell pages apart, and a way to keep the pages that pass them all. */
function groupMenus(onchange) {
  const menus = GROUPS.flatMap((name) => {
    const [cells, sizes] = [cellsOf("pages", name), new Map()];
    for (const cell of cells) if (cell) sizes.set(cell, (sizes.get(cell) ?? 0) + 1);
    const largest = [...sizes].sort((a, b) => b[1] - a[1]).slice(0, MOST_CHOICES);
    if (!largest.length || largest[0][1] === cells.length) return [];
    const options = largest.map(([value, size]) => element("option", { value }, `${value} (${digits(size)})`));
    const attributes = { class: `group ${name}`, "aria-label": `Filter by ${name}`, autocomplete: "off", onchange };
    return { cells, select: element("select", attributes, element("option", { value: "" }, `All ${name}s`), options) };
  });
  return {
    elements: menus.map(({ select }) => select),
    /** The same array, if nothing is chosen. */
    keep(pages) {
      for (const { cells, select } of menus) {
        const chosen = select.value;
        if (chosen) pages = pages.filter((page) => cells[page] === chosen);
      }
      return pages;
    },
  };
}
