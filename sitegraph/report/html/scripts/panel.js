// What stands beside the map: a list of pages, or all about one page.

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
  const [[, url], ...notes] = cellsOf(problem.check, "url")[row];
  const details = (cellsOf(problem.check, "detail")[row] ?? []).slice(0, 1);
  const here = (cellsOf(problem.check, "places")[row] ?? []).filter(([, source]) => source === paths[page]);
  const remarks = [...details, ...here.map(([, , place]) => [place]), ...notes].map((line) => line.join(""));
  return element(
    "li",
    { class: "finding" },
    element("strong", { class: `severity ${problem.severity}` }, problem.name),
    url !== paths[page] && address(url),
    remarks.map((remark) => element("small", {}, remark)),
  );
}

function listPanel(heading, pages, select) {
  return [element("h3", {}, heading), ...growingList("ul", pages, (page) => pageItem(page, select), 30)];
}

function pagePanel({ page, path, sources, targets }, select, back) {
  const part = (name, heading, ...content) => element("div", { class: name }, element("h4", {}, heading), ...content);
  const pageList = (tag, pages, first) => growingList(tag, pages, (other) => pageItem(other, select), first);
  const findings = findingsOn(page);
  const above = pagesAbove(page);
  const named = [...GROUPS, "unindexable"].map((name) => data.tables.pages.columns[name]);
  const columns = named.filter((column) => column?.cells[page]);
  const groups = columns.map(({ title, cells }) => `${title}: ${cells[page]}`);
  const said = Object.entries(data.said).filter(([, cells]) => cells[page]);
  const others = cellsOf("pages", "links_out")[page] - targets.length; // files, broken links and other sites
  const linksTo = count(targets.length, "page") + (others ? ` and ${count(others, "other URL")}` : "");
  const isWhole = depths[path[0]] === 0; // a report of one section may lack the first steps
  const isStart = isWhole && path.length === 1;
  const distance = `${count(depths[page], "click")} from the start page`;
  return [
    button({ class: "more", onclick: back }, "← Back to the list"),
    element("h3", { tabindex: -1, dir: "auto" }, titles[page] || paths[page]),
    element("p", {}, address(paths[page])),
    element("p", { class: "quiet groups" }, groups.join(" · ")),
    ...said.map(([label, cells]) => element("p", { class: "quiet" }, `${label}: `, element("bdi", {}, cells[page]))),
    scores[page] != null && element("p", { class: "quiet" }, `Link score ${scores[page]} of 100`),
    path.length
      ? part("path", isStart ? "The start page" : distance, !isStart && isWhole && pageList("ol", path, 12))
      : part("path", "No path from the start page was found"),
    above.length > 1 && part("above", "Lies under", pageList("ul", above, 12)),
    part(
      "findings",
      findings.length ? count(findings.length, "finding") : "No findings",
      growingList("ul", findings, (finding) => findingItem(finding, page), 3),
    ),
    part("links-in", `Linked from ${count(sources.length, "page")}`, pageList("ul", sources, 5)),
    part("links-out", `Links to ${linksTo}`, pageList("ul", targets, 5)),
  ].filter(Boolean);
}
