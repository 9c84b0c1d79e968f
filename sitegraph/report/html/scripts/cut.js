// The part of the site that the whole report is cut to, by the keys `section` and `segment` of its address.
// A finding is in the cut if one of its pages is, as for `sitegraph report --section`.

const CUT_KEYS = ["section", "segment"];

class Cut {
  /** As in "section Blog". Empty for the whole site. */
  name = "";
  pages = allPages;
  /** For each page, 1 if it is in the cut. Null for the whole site. */
  isIn = null;
  #sizes = new Map();

  constructor() {
    place.watch(CUT_KEYS, () => this.#choose());
  }

  #choose() {
    const chosen = CUT_KEYS.filter((key) => place.get(key));
    this.name = chosen.map((key) => `${key} ${place.get(key)}`).join(" and ");
    this.pages = allPages;
    for (const key of chosen) {
      const [cells, name] = [cellsOf("pages", key), place.get(key)];
      this.pages = this.pages.filter((page) => cells[page] === name);
    }
    this.isIn = this.name ? new Uint8Array(paths.length) : null;
    if (this.name) for (const page of this.pages) this.isIn[page] = 1;
    this.#sizes.clear();
    document.documentElement.classList.toggle("is-cut", Boolean(this.name));
  }

  has(page) {
    return !this.isIn || this.isIn[page] === 1;
  }

  hasPath(short) {
    return !this.isIn || this.has(pageNumbers().get(short));
  }

  /** How many pages of one of the page sets are in it. */
  sizeOf(set) {
    if (!this.#sizes.has(set)) this.#sizes.set(set, pageSets[set].filter((page) => this.has(page)).length);
    return this.#sizes.get(set);
  }
}

const cut = new Cut();

/** The values of one column of the table of pages, each with how many pages have it. The commonest comes first. */
function tallyOf(column, pages = allPages) {
  const [cells, sizes] = [cellsOf("pages", column), new Map()];
  for (const page of pages) if (cells[page]) sizes.set(cells[page], (sizes.get(cells[page]) ?? 0) + 1);
  return [...sizes].sort((a, b) => b[1] - a[1]);
}

/** The one control that cuts the report. Null if all pages are of one section and one segment. */
function cutMenu() {
  const valueOf = (keys) => JSON.stringify(Object.fromEntries(CUT_KEYS.map((key) => [key, keys[key] ?? ""])));
  const option = (keys, label) => element("option", { value: valueOf(keys) }, label);
  const groups = CUT_KEYS.flatMap((key) => {
    const parts = tallyOf(key).slice(0, MOST_CHOICES);
    const options = parts.map(([name, size]) => option({ [key]: name }, `${name} (${count(size, "URL")})`));
    return parts.length > 1 ? element("optgroup", { label: `One ${key}` }, options) : [];
  });
  if (!groups.length) return null;

  const onchange = () => place.push(JSON.parse(menu.value));
  const attributes = { class: "cut-menu", "aria-label": "Part of the site to show", autocomplete: "off", onchange };
  const menu = element("select", attributes, option({}, "Whole site"), groups);
  place.watch(CUT_KEYS, () => {
    const keys = Object.fromEntries(CUT_KEYS.map((key) => [key, place.get(key)]));
    menu.value = valueOf(keys);
    // An address may name a small section, or both a section and a segment.
    if (!menu.value) menu.appendChild(option(keys, cut.name)).selected = true;
  });
  return menu;
}
