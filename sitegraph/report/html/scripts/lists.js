// What each of the report's tables holds, within the cut.

// The columns whose pages put a row in the cut. A table that is not here, such as the trend, is the whole site's.
const CUT_BY = {
  listed: ["url", "lands_on"],
  bottlenecks: ["url"],
  suggestions: ["source", "target"],
  unlinked: ["url"],
};
const PAGES_AT_A_TIME = 50;

/** Contents for a Table. `special` has a function for each column whose cells are more than their values. */
function contentsOf(columns, rows, special = {}) {
  const cell = (name, row, linesOnPaper) =>
    Object.hasOwn(special, name) ? special[name](row, linesOnPaper) : plainCell(columns[name], row, linesOnPaper);
  return { columns, rows, cell };
}

const rowsOf = (name) => Object.values(data.tables[name].columns)[0].cells.map((_, row) => row);

function withCells(columns, name, cellOfRow) {
  return columns[name]
    ? { ...columns, [name]: { ...columns[name], cells: columns[name].cells.map((_, row) => cellOfRow(row)) } }
    : columns;
}

function findingsList(problem) {
  const at = (row) => ({ problem, row });
  const columns = withCells(data.tables[problem.check].columns, "pages", (row) => placeCount(at(row)));
  const rows = findingsOf(problem).map(({ row }) => row);
  return contentsOf(columns, rows, {
    url: (row, linesOnPaper) => {
      const [first, ...others] = plainCell(columns.url, row, linesOnPaper);
      if (!linesOnPaper) first.append(" ", findingLink(at(row), "Open"));
      return [first, ...others];
    },
    places: (row, linesOnPaper) => placesCell(at(row), linesOnPaper),
    pages: (row) => pageCountCell(at(row)),
    edit: (row) => columns.edit.cells[row] && fixLink(columns.edit.cells[row], plainCell(columns.edit, row)),
  });
}

function workList() {
  const counted = withCells(data.tables.edits.columns, "pages", (row) => reachOf(row + 1));
  const columns = withCells(counted, "place", (row) => placeOfFix(row + 1));
  const rows = fixesInCut().map((number) => number - 1);
  return contentsOf(columns, rows, { action: (row) => fixLink(row + 1, columns.action.cells[row]) });
}

/** Each name cuts the report to that section or segment. */
function partsList(name, key) {
  const { columns } = data.tables[name];
  const keysOf = (row) => ({ at: "summary", section: null, segment: null, [key]: columns.name.cells[row] });
  return contentsOf(columns, rowsOf(name), { name: (row) => linkTo(keysOf(row), {}, columns.name.cells[row]) });
}

function pagesList() {
  const [kind, cells] = [place.get("pages.kind"), cellsOf("pages", "kind")];
  return contentsOf(data.tables.pages.columns, kind ? cut.pages.filter((page) => cells[page] === kind) : cut.pages);
}

function otherList(name) {
  const isKept = (row) => CUT_BY[name].some((column) => cut.hasPath(cellsOf(name, column)[row]));
  return contentsOf(data.tables[name].columns, name in CUT_BY ? rowsOf(name).filter(isKept) : rowsOf(name));
}

function kindMenu() {
  const options = tallyOf("kind").map(([value]) => element("option", { value }, value));
  if (options.length < 2) return null;
  const onchange = () => place.push({ at: "table-pages", "pages.kind": menu.value, "pages.page": null });
  const attributes = { "aria-label": "Filter by kind", autocomplete: "off", onchange };
  const menu = element("select", attributes, element("option", { value: "" }, "All kinds"), options);
  place.watch(["pages.kind"], () => (menu.value = place.get("pages.kind")));
  return menu;
}

/** The settings of a Table. */
function listNamed(name) {
  if (name === "pages")
    return { load: pagesList, keys: ["pages.kind"], pageSize: PAGES_AT_A_TIME, tools: [kindMenu()] };
  if (name === "edits") return { load: workList };
  if (name === "sections") return { load: () => partsList(name, "section") };
  if (name === "segments") return { load: () => partsList(name, "segment") };
  return { load: () => (problemOf(name) ? findingsList(problemOf(name)) : otherList(name)) };
}
