// The controls under a table: which rows show, how many at a time, and the way to any page.

const PAGE_SIZES = [10, 25, 50, 100, 500];

class Pager {
  #page = 1;
  #pages = 1;

  /** `onchange` gets {page}, or {rows, page}. */
  constructor(onchange) {
    const step = (label, page) => button({ class: "control", onclick: () => onchange({ page: page() }) }, label);
    this.back = [step("First", () => 1), step("Previous", () => this.#page - 1)];
    this.forth = [step("Next", () => this.#page + 1), step("Last", () => this.#pages)];
    this.range = element("span", { class: "range quiet", role: "status" });
    this.total = element("span");
    this.number = element("input", { type: "number", min: 1, "aria-label": "Page", autocomplete: "off" });
    this.number.addEventListener("change", () => onchange({ page: this.number.value }));
    const sizes = PAGE_SIZES.map((size) => element("option", { value: size }, `${size} rows`));
    this.size = element("select", { "aria-label": "Rows on a page", autocomplete: "off" }, sizes);
    this.size.addEventListener("change", () => onchange({ rows: this.size.value, page: 1 }));
    this.steps = element("span", { class: "steps" }, this.back, this.number, this.total, this.forth);
    this.root = element("div", { class: "pager screen-only" }, this.range, this.size, this.steps);
  }

  show({ range, size, page, pages }) {
    [this.#page, this.#pages] = [page, pages];
    this.range.textContent = range;
    this.size.value = size;
    Object.assign(this.number, { value: page, max: pages });
    this.total.textContent = `of ${digits(pages)}`;
    this.steps.hidden = pages === 1;
    for (const step of this.back) step.disabled = page === 1;
    for (const step of this.forth) step.disabled = page === pages;
  }
}
