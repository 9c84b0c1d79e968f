// Sorts, filters and pages a table. Only the rows in view exist as elements.

const ROWS_ON_SCREEN = 10;
const collator = new Intl.Collator("en", { numeric: true });

const textOf = (cell) => (Array.isArray(cell) ? cell.map((line) => line.join("")).join(" ") : String(cell ?? ""));

class Table {
  #first = 0;
  #sorting = null; // {column, sign}

  /** `renderCell(name, column, row)` gives the contents of a cell. */
  constructor(root, table, renderCell) {
    Object.assign(this, { root, renderCell });
    this.columns = Object.entries(table.columns);
    const rows = this.columns[0][1].cells.map((_, row) => row);
    this.sorted = this.rows = rows;
    const textOfRow = (row) => this.columns.map(([, { cells }]) => textOf(cells[row])).join(" ");
    this.texts = once(() => rows.map((row) => textOfRow(row).toLowerCase()));
    [this.filter, this.previous, this.next] = ["input", ".previous", ".next"].map((part) => root.querySelector(part));
    this.filter.addEventListener("input", () => this.#narrow());
    if (table === data.tables.pages) {
      this.groups = groupMenus(() => this.#narrow());
      this.filter.after(...this.groups.elements);
    }
    this.previous.addEventListener("click", () => this.#turn(-1));
    this.next.addEventListener("click", () => this.#turn(1));
    root.querySelectorAll("th").forEach((head, at) => {
      head.replaceChildren(button({ onclick: () => this.#sort(head, this.columns[at][1]) }, head.textContent));
    });
    this.render();
  }

  #sort(head, column) {
    const isNumber = column.kind === "number";
    const sign = this.#sorting?.column === column ? -this.#sorting.sign : isNumber ? -1 : 1;
    this.#sorting = { column, sign };
    for (const other of this.root.querySelectorAll("th")) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

    const keys = isNumber ? column.cells : column.cells.map((cell) => textOf(cell) || null);
    const compare = isNumber ? (a, b) => a - b : collator.compare;
    // Empty cells go last either way.
    const filled = this.sorted.filter((row) => keys[row] !== null).sort((a, b) => sign * compare(keys[a], keys[b]));
    this.sorted = filled.concat(this.sorted.filter((row) => keys[row] === null));
    this.#narrow();
  }

  #narrow() {
    const matches = matcher(this.filter.value);
    const rows = this.groups?.keep(this.sorted) ?? this.sorted;
    this.rows = this.filter.value ? rows.filter((row) => matches(this.texts()[row])) : rows;
    this.#first = 0;
    this.render();
  }

  #turn(pages) {
    this.#first += pages * ROWS_ON_SCREEN;
    this.render();
    if (this.root.getBoundingClientRect().top < 0) this.root.scrollIntoView();
  }

  render(size = ROWS_ON_SCREEN) {
    const rows = this.rows.slice(this.#first, this.#first + size);
    const last = this.#first + rows.length;
    const cell = ([name, column], row) =>
      element("td", { class: `${column.kind}-cell`, "data-title": column.title }, this.renderCell(name, column, row));
    const rowOf = (row) =>
      element(
        "tr",
        {},
        this.columns.map((column) => cell(column, row)),
      );
    this.root.querySelector("tbody").replaceChildren(...rows.map(rowOf));

    const among = this.rows === this.sorted ? "" : ` that match, among ${digits(this.sorted.length)}`;
    const range = `Rows ${digits(this.#first + 1)}–${digits(last)} of ${digits(this.rows.length)}${among}`;
    this.root.querySelector(".range").textContent = rows.length ? range : "No row matches";
    this.root.classList.toggle("whole", this.sorted.length <= size);
    this.previous.disabled = this.#first === 0;
    this.next.disabled = last === this.rows.length;
  }
}
