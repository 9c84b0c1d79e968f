// Menus that keep the pages of one kind, section or segment. Each has the key of its name in the address.

const GROUPS = ["kind", "section", "segment"];
const MOST_CHOICES = 100; // on a flat site every page is a section

/** Undefined if all pages share one value. */
function groupMenu(name, onChoose) {
  const groups = Map.groupBy(cellsOf("pages", name).filter(Boolean), (cell) => cell);
  const largest = [...groups].sort((a, b) => b[1].length - a[1].length).slice(0, MOST_CHOICES);
  if (!largest.length || largest[0][1].length === paths.length) return undefined;

  const option = (value) => element("option", { value }, `${value} (${digits(groups.get(value)?.length ?? 0)})`);
  const menu = element(
    "select",
    { class: `group ${name}`, "aria-label": `Filter by ${name}`, autocomplete: "off" },
    element("option", { value: "" }, `All ${name}s`),
    largest.map(([value]) => option(value)),
  );
  menu.addEventListener("change", () => onChoose({ [name]: menu.value }));
  place.watch([name], () => {
    menu.value = place.get(name);
    // An address may name one that is too small for the menu.
    if (menu.selectedIndex < 0) menu.appendChild(option(place.get(name))).selected = true;
  });
  return menu;
}

/** The same array, if the address names no group. */
function inChosenGroups(pages) {
  for (const name of GROUPS.filter((each) => place.get(each))) {
    const [cells, chosen] = [cellsOf("pages", name), place.get(name)];
    pages = pages.filter((page) => cells[page] === chosen);
  }
  return pages;
}
