// Sorts, filters and pages a table, as its address says: NAME.filter, NAME.sort, NAME.page and NAME.rows.
// Only the rows in view exist as elements.

const TABLE_KEYS = ["filter", "sort", "page", "rows"];
const collator = new Intl.Collator("en", { numeric: true });

const textOf = (cell) => (Array.isArray(cell) ? cell.map((line) => line.join("")).join(" ") : String(cell ?? ""));

/** By one column: "depth" is ascending, and "-depth" descending. Empty cells go last either way. */
function sortedRows({ columns, rows }, order) {
  const [sign, name] = order.startsWith("-") ? [-1, order.slice(1)] : [1, order];
  if (!Object.hasOwn(columns, name)) return rows;
  const { kind, cells } = columns[name];
  const keys = kind === "number" ? cells : cells.map((cell) => textOf(cell) || null);
  const compare = kind === "number" ? (a, b) => a - b : collator.compare;
  const filled = rows.filter((row) => keys[row] !== null).sort((a, b) => sign * compare(keys[a], keys[b]));
  return filled.concat(rows.filter((row) => keys[row] === null));
}

/**
 * Gives, for what was typed, a test of rows. Each word must be in the row's text, or be one of its counts in full.
 * A score or the number of a fix counts nothing, and would only bring in strangers.
 */
function rowFilter(columns) {
  const searched = Object.entries(columns).filter(([name]) => name !== "link_score" && name !== "edit");
  const { numbers = [], words = [] } = Object.groupBy(
    searched.map(([, column]) => column),
    ({ kind }) => (kind === "number" ? "numbers" : "words"),
  );
  const texts = [];
  const plain = (text) => unaccented(unescaped(text));
  const textOfRow = (row) => (texts[row] ??= words.map(({ cells }) => plain(textOf(cells[row]))).join(" "));
  const testOf = (word) => {
    const text = plain(word.replace(`${data.origin}/`, "/")); // a pasted URL finds its path
    const number = /^\d[\d,]*$/.test(word) ? Number(word.replaceAll(",", "")) : NaN;
    return (row) => textOfRow(row).includes(text) || numbers.some(({ cells }) => cells[row] === number);
  };
  return (typed) => {
    const tests = typed.trim().split(/\s+/).map(testOf);
    return (row) => tests.every((test) => test(row));
  };
}

class Table {
  #contents;
  #filterFor;
  #sorted; // {order, rows}
  #matches = [];

  /**
   * `load()` gives {columns, rows, cell}: the rows to offer, and `cell(name, row, linesOnPaper)` for a cell's contents.
   * It is called again when the cut or one of the other `keys` changes.
   */
  constructor(root, name, { load, keys = [], pageSize = PAGE_SIZES[0], tools = [] }) {
    Object.assign(this, { root, name, pageSize });
    this.grid = root.querySelector("table");
    const label = `Filter: ${this.grid.ariaLabel}`;
    this.filter = element("input", { type: "search", placeholder: "Filter these rows", "aria-label": label });
    this.filter.autocomplete = "off";
    this.filter.addEventListener("input", () => place.replace(this.#address({ filter: this.filter.value, page: 1 })));
    this.pager = new Pager((changes) => this.#turn(changes));
    this.grid.before(element("div", { class: "table-tools screen-only" }, this.filter, tools));
    this.grid.after(this.pager.root);

    const ownKeys = (...names) => names.map((key) => `${name}.${key}`);
    const sources = [...CUT_KEYS, ...keys];
    place.watch(sources, () => this.#fill(load()));
    place.watch([...sources, ...ownKeys("filter", "sort")], () => this.#narrow());
    place.watch([...sources, ...ownKeys(...TABLE_KEYS)], () => this.showPage());
  }

  #get(key) {
    return place.get(`${this.name}.${key}`);
  }

  /** These changes as keys of the address, which then leads to this table. */
  #address(changes) {
    const keys = Object.entries(changes).map(([key, value]) => [`${this.name}.${key}`, value === 1 ? null : value]);
    return { ...(this.root.id && { at: this.root.id }), ...Object.fromEntries(keys) };
  }

  /** A step that Back undoes. To push `at` would scroll. */
  #step(changes) {
    const { at, ...keys } = this.#address(changes);
    if (at) place.replace({ at });
    place.push(keys);
  }

  #turn(changes) {
    this.#step(changes);
    this.showPage(); // a page out of range changes nothing, but must not stay in its box
    if (this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
  }

  #sortBy(name) {
    const orders = this.#contents.columns[name].kind === "number" ? [`-${name}`, name] : [name, `-${name}`];
    this.#step({ sort: this.#get("sort") === orders[0] ? orders[1] : orders[0], page: 1 });
  }

  #fill(contents) {
    [this.#contents, this.#filterFor, this.#sorted] = [contents, rowFilter(contents.columns), null];
    const heads = Object.entries(contents.columns).map(([name, { kind, title }]) => {
      const attributes = { scope: "col", class: `${kind}-cell`, "data-column": name };
      return element("th", attributes, button({ onclick: () => this.#sortBy(name) }, title));
    });
    this.grid.tHead.replaceChildren(element("tr", {}, heads));
  }

  #narrow() {
    const [order, typed] = [this.#get("sort"), this.#get("filter")];
    if (this.#sorted?.order !== order) this.#sorted = { order, rows: sortedRows(this.#contents, order) };
    this.#matches = typed.trim() ? this.#sorted.rows.filter(this.#filterFor(typed)) : this.#sorted.rows;
    if (this.filter.value !== typed) this.filter.value = typed;
    for (const head of this.grid.querySelectorAll("th")) {
      const name = head.dataset.column;
      head.ariaSort = { [name]: "ascending", [`-${name}`]: "descending" }[order] ?? null;
    }
    // A short table needs no tools, unless they are in use.
    if (document.activeElement === this.filter) return;
    this.root.classList.toggle("short", !typed && this.#contents.rows.length <= PAGE_SIZES[0]);
  }

  showPage() {
    const size = PAGE_SIZES.find((each) => each === Number(this.#get("rows"))) ?? this.pageSize;
    const pages = Math.max(1, Math.ceil(this.#matches.length / size));
    const page = Math.min(Math.max(1, parseInt(this.#get("page")) || 1), pages);
    const range = this.#showRows((page - 1) * size, size);
    this.pager.show({ range, size, page, pages });
  }

  /** From the first row, whichever page is on the screen. */
  showForPaper() {
    this.#showRows(0, Number(this.root.dataset.rowsOnPaper), Number(this.root.dataset.linesOnPaper));
  }

  /** Returns which rows these are, in words. */
  #showRows(first, size, linesOnPaper) {
    const { columns, rows: all, cell } = this.#contents;
    const rows = this.#matches.slice(first, first + size);
    const cellsIn = (row) =>
      Object.entries(columns).map(([name, { kind, title }]) =>
        element("td", { class: `${kind}-cell`, "data-title": title }, cell(name, row, linesOnPaper)),
      );
    this.grid.tBodies[0].replaceChildren(...rows.map((row) => element("tr", {}, cellsIn(row))));

    const typed = this.#get("filter").trim();
    const span = `Rows ${digits(first + 1)}–${digits(first + rows.length)} of ${digits(this.#matches.length)}`;
    const among = typed && ` that match “${typed}”, among ${digits(all.length)}`;
    const range = (rows.length ? span : "No rows") + among + (all.length || !cut.name ? "" : ` in ${cut.name}`);
    this.grid.caption.textContent = rows.length && rows.length === all.length ? "" : range;
    this.root.classList.toggle("empty", !all.length);
    return range;
  }
}
