// One fix or one finding, with every page and line, over the report: `edit=3` or `finding=broken-link:/gone`.

const DETAIL_KEYS = ["edit", "finding"];
const PLACES_AT_A_TIME = 25;

class Detail {
  #findings = []; // those in the cut
  #rows = []; // {finding, path, where}: a page of a finding, or a finding that has none

  constructor(dialog) {
    this.dialog = dialog;
    place.watch([...DETAIL_KEYS, ...CUT_KEYS], () => this.#show());
    const settings = { load: () => this.#contents(), keys: DETAIL_KEYS, pageSize: PLACES_AT_A_TIME };
    this.table = new Table(dialog.querySelector(".table"), "detail", settings);

    const close = () => place.push(NO_DETAIL);
    dialog.querySelector(".close").addEventListener("click", close);
    dialog.addEventListener("cancel", close);
    dialog.addEventListener("click", ({ target, offsetX, offsetY }) => {
      const isOutside = offsetX < 0 || offsetY < 0 || offsetX > dialog.offsetWidth || offsetY > dialog.offsetHeight;
      if (target === dialog && isOutside) close();
    });
  }

  #show() {
    const [number, key] = [Number(place.get("edit")), place.get("finding")];
    const all = key ? findingsWithKey(key) : findingsOfFix(number);
    this.#findings = all.filter(isInCut);
    this.#rows = this.#findings.flatMap((finding) => {
      const places = placesOf(finding);
      return places.length ? places.map(([, path, where]) => ({ finding, path, where: where.trim() })) : { finding };
    });
    if (!DETAIL_KEYS.some((each) => place.get(each))) return this.dialog.close();

    const title = (...words) => element("h2", { id: "detail-title" }, ...words);
    const heading = () => (key ? this.#findingHeading(all[0], title) : this.#fixHeading(number, all[0], title));
    const about = all.length
      ? [...heading(), ...this.#advice(all[0]), ...this.#extent()]
      : [title("This report has no such finding or edit.")];
    this.dialog.querySelector(".about").replaceChildren(...about.filter(Boolean));
    this.dialog.querySelector(".table").hidden = this.#rows.length < 2 && !this.#rows[0]?.path;
    if (!this.dialog.open) this.dialog.showModal();
    this.dialog.querySelector(".close").focus();
    this.dialog.scrollTop = 0;
  }

  #fixHeading(number, lead, title) {
    const cell = (column) => cellOfFix(number, column);
    const kind = element("span", { class: `severity ${SEVERITY_OF[cell("severity")]}` }, cell("check"));
    return [
      element("p", { class: "label" }, `Edit no. ${number} · ${document.querySelector("h1").textContent}`),
      title(cell("action")),
      element("p", { class: "quiet" }, kind, " ", placeOfFix(number)),
    ];
  }

  #findingHeading(finding, title) {
    const number = cellOf(finding, "edit");
    return [
      element("p", { class: `label severity ${severityOf(finding)}` }, finding.problem.name),
      title(addressOf(finding)),
      number && element("p", { class: "quiet" }, `Edit no. ${number}: `, fixLink(number, cellOfFix(number, "action"))),
    ];
  }

  /** What a lone finding says stands here, and not in each row of the table. */
  #advice({ problem }) {
    const [lone] = this.#findings.length === 1 ? this.#findings : [];
    const facts = lone && ["url", "detail"].flatMap((column) => cellOf(lone, column) ?? []).map(lineOf);
    const advice = document.querySelector(`#check-${problem.check} .advice`).cloneNode(true);
    return [facts && element("div", { class: "facts" }, facts), advice];
  }

  /** How much the table holds, and what it lacks. */
  #extent() {
    const placed = this.#rows.filter(({ path }) => path);
    const pages = new Set(placed.map(({ path }) => path)).size;
    const expected = this.#findings.reduce((sum, finding) => sum + placeCount(finding), 0);
    const lacking = expected - placed.filter(({ where }) => where).length;
    const size = count(this.#findings.length, "finding") + (pages ? ` on ${count(pages, "page")}` : "");
    const pointer =
      `To keep this file small, ${digits(lacking)} of these rows lack their line. ` +
      "sitegraph report --csv writes every line, to sitemap-links.csv and sitemap-images.csv.";
    return [
      element("h3", {}, size, cut.name && ` in ${cut.name}`),
      lacking > 0 && element("p", { class: "quiet lacking" }, pointer),
    ];
  }

  #contents() {
    const rows = this.#rows;
    const areSeveral = this.#findings.length > 1;
    const column = (title, kind, cellOfRow) => ({ title, kind, cells: rows.map(cellOfRow) });
    const ofFinding = (title, name) => column(title, "lines", ({ finding }) => cellOf(finding, name) ?? []);
    const columns = Object.entries({
      ...(areSeveral && { url: ofFinding("Address", "url"), detail: ofFinding("Detail", "detail") }),
      page: column("Found on", "url", ({ path }) => path ?? ""),
      where: column("Line and text", "text", ({ where }) => where ?? ""),
    });
    const filled = columns.filter(([, { cells }]) => cells.some((cell) => cell.length));
    return contentsOf(Object.fromEntries(filled), [...rows.keys()]);
  }
}

const detail = new Detail(document.querySelector(".detail"));
