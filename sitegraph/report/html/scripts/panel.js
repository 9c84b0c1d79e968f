// What stands beside the map: a list of pages, or all about one page.

const REMEMBERED_VIEWS = 50;
const hasDetails = Boolean(document.querySelector(".detail")); // in the report, but not in a notebook
const FURTHEST_RETURN = 1000; // items that a list grows by itself, to show the page that the reader comes from

/** Scrolls a box to an element in it, and leaves the rest of the page where it is. */
function scrollWithin(box, inner) {
  const [frame, { top, bottom }] = [box.getBoundingClientRect(), inner.getBoundingClientRect()];
  const highest = frame.top + parseFloat(getComputedStyle(inner).scrollMarginTop);
  if (top < highest || bottom > frame.bottom) box.scrollTop += (top + bottom - frame.top - frame.bottom) / 2;
}

/** A view that is shown again is as it was left: as long, scrolled as far, and with the same item in focus. */
class Panel {
  #views = new Map(); // by page, and by null for the list; the latest last
  #view;

  constructor(root) {
    this.root = root;
  }

  forget() {
    this.#views.clear();
  }

  show(page, build) {
    const { root } = this;
    const focused = root.contains(document.activeElement) ? document.activeElement : undefined;
    const isFirst = !this.#view;
    if (!isFirst) Object.assign(this.#view, { scrollTop: root.scrollTop, focused });
    const view = (this.#view = this.#views.get(page) ?? { elements: build() });
    this.#views.delete(page);
    this.#views.set(page, view);
    if (this.#views.size > REMEMBERED_VIEWS) this.#views.delete(this.#views.keys().find((key) => key !== null));

    root.replaceChildren(...view.elements);
    if (!isFirst) root.scrollTop = view.scrollTop ?? 0;
    const item = view.focused ?? root.querySelector(".came-from button");
    if (item) scrollWithin(root, item);
    if (focused) (item ?? root.querySelector("h3")).focus({ preventScroll: true });
  }
}

/** A list that shows its first items, and more on request. */
function growingList(tag, items, itemOf, first) {
  const list = element(tag, { class: "items" });
  const more = button({ class: "more", onclick: () => grow(100).querySelector("button, a")?.focus() });
  function grow(step) {
    const added = Array.from(items.slice(list.children.length, list.children.length + step), itemOf);
    list.append(...added);
    const left = items.length - list.children.length;
    Object.assign(more, { hidden: !left, textContent: `Show more (${digits(left)} left)` });
    return added[0];
  }
  grow(first);
  return [list, more];
}

function pageItem(page, select) {
  const path = data.names[page] && element("span", { class: "url" }, paths[page]);
  return element("li", {}, button({ onclick: () => select(page) }, element("bdi", {}, nameOf(page)), path));
}

function findingItem([problem, row], page) {
  const cell = (column) => cellsOf(problem.check, column)[row];
  const [[, url, ownLine], ...notes] = cell("url");
  const details = (cell("detail") ?? []).filter(([, related]) => !related).map(([words]) => words);
  const here = cell("places")?.find(([, source]) => source === paths[page])?.[2];
  const isLeftOut = cell("pages") && here === undefined;
  const where = isLeftOut ? "Its line and text are left out, to keep this file small; --csv has them" : here;
  const remarks = [...details, where, ownLine.replace(/^, /, ""), ...notes.map((line) => line.join(""))];
  return element(
    "li",
    { class: "finding" },
    element("strong", { class: `severity ${problem.severity}` }, problem.name),
    url !== paths[page] && address(url),
    remarks.filter(Boolean).map((remark) => element("small", {}, remark)),
    hasDetails && element("a", { href: place.href({ finding: `${problem.check}:${url}` }) }, "Details"),
  );
}

function listPanel(heading, pages, select, cameFrom) {
  const at = pages.slice(0, FURTHEST_RETURN).indexOf(cameFrom);
  const [list, more] = growingList("ul", pages, (page) => pageItem(page, select), Math.max(30, at + 10));
  list.children[at]?.classList.add("came-from");
  return [element("h3", { tabindex: -1 }, heading), list, more];
}

function pagePanel({ page, path, sources, targets }, select, back) {
  const part = (name, heading, ...content) => element("div", { class: name }, element("h4", {}, heading), ...content);
  const pageList = (tag, pages, first) => growingList(tag, pages, (other) => pageItem(other, select), first);
  const findings = findingsOn(page);
  const shared = findings.filter(([problem, row]) => problem.in_template[row]).length;
  const whose = shared && shared < findings.length ? `, ${digits(shared)} of them a template’s` : "";
  const above = pagesAbove(page);
  const own = Object.keys(data.tables.pages.columns).filter((name) => name.startsWith("fields."));
  const named = [...GROUPS, "unindexable", "visits", ...own].map((name) => data.tables.pages.columns[name]);
  const columns = named.filter((column) => (column?.cells[page] ?? "") !== "");
  const groups = columns.map(
    ({ kind, title, cells }) => `${title}: ${kind === "number" ? digits(cells[page]) : cells[page]}`,
  );
  const said = Object.entries(data.said).filter(([, cells]) => cells[page]);
  const others = cellsOf("pages", "links_out")[page] - targets.length; // files, broken links and other sites
  const linksTo = count(targets.length, "page") + (others ? ` and ${count(others, "other URL")}` : "");
  const isWhole = depths[path[0]] === 0; // a report of one section may lack the first steps
  const isStart = isWhole && path.length === 1;
  const distance = `${count(depths[page], "click")} from the start page`;
  return [
    button({ class: "more back", onclick: back }, "← Back to the list"),
    element("h3", { tabindex: -1, dir: "auto" }, titles[page] || paths[page]),
    element("p", {}, address(paths[page])),
    element("p", { class: "quiet groups" }, groups.join(" · ")),
    ...said.map(([label, cells]) => element("p", { class: "quiet" }, `${label}: `, element("bdi", {}, cells[page]))),
    scores[page] != null && element("p", { class: "quiet" }, `Link score ${scores[page]} of 100`),
    part(
      "findings",
      findings.length ? count(findings.length, "finding") + whose : "No findings",
      growingList("ul", findings, (finding) => findingItem(finding, page), 3),
    ),
    path.length
      ? part("path", isStart ? "The start page" : distance, !isStart && isWhole && pageList("ol", path, 12))
      : part("path", "No path from the start page was found"),
    above.length > 1 && part("above", "Lies under", pageList("ul", above, 12)),
    part("links-in", `Linked from ${count(sources.length, "page")}`, pageList("ul", sources, 5)),
    part("links-out", `Links to ${linksTo}`, pageList("ul", targets, 5)),
  ].filter(Boolean);
}
