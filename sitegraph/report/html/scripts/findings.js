// Questions about findings and the fixes that group them, within the cut.
// A finding is {problem, row}, with the row of that problem's table. A fix goes by its number in the work list.

const SEVERITY_OF = { Error: "error", Warning: "warning", Note: "info" };

const problemOf = (check) => data.problems.find((problem) => problem.check === check);
const cellOf = ({ problem, row }, column) => cellsOf(problem.check, column)[row];
const pageSetOf = ({ problem, row }) => problem.page_sets[row];
const addressOf = (finding) => cellOf(finding, "url")[0][1];
const severityOf = (finding) => SEVERITY_OF[cellOf(finding, "severity")] ?? finding.problem.severity;
const isInCut = (finding) => !cut.name || finding.problem.is_of_every_page || cut.sizeOf(pageSetOf(finding)) > 0;

const allFindingsOf = (problem) => problem.page_sets.map((_, row) => ({ problem, row }));
const findingsOf = (problem) => allFindingsOf(problem).filter(isInCut);

/** As in "broken-link:/gone". Unlike a row's number, it means the same in the next audit. */
const findingKey = (finding) => `${finding.problem.check}:${addressOf(finding)}`;

/** There are several where one page has a fault on several lines. */
function findingsWithKey(key) {
  const problem = problemOf(key.split(":")[0]);
  return problem ? allFindingsOf(problem).filter((finding) => findingKey(finding) === key) : [];
}

const findingsByFix = once(() => Map.groupBy(data.problems.flatMap(allFindingsOf), (each) => cellOf(each, "edit")));
const cellOfFix = (number, column) => cellsOf("edits", column)[number - 1];
const findingsOfFix = (number) => findingsByFix().get(number) ?? [];

/** How many pages hold its links. Null for a fault of the page itself. */
function placeCount(finding) {
  const total = cellOf(finding, "pages") ?? null;
  return total && cut.name ? cut.sizeOf(pageSetOf(finding)) : total;
}

/** The pages that hold its links, as lines of a cell. Those past the limits of problems.py have no line numbers. */
function placesOf(finding, most = Infinity) {
  const known = (cellOf(finding, "places") ?? []).filter(([, path]) => cut.hasPath(path));
  if (known.length >= Math.min(most, placeCount(finding))) return known.slice(0, most);
  const listed = new Set(known.map(([, path]) => path));
  const others = [...pageSets[pageSetOf(finding)]].filter((page) => cut.has(page) && !listed.has(paths[page]));
  return [...known, ...others.slice(0, most - known.length).map((page) => ["", paths[page], ""])];
}

/** How many pages a fix reaches. */
function reachOf(number) {
  const whole = cellOfFix(number, "pages");
  if (!cut.name) return whole;
  const pages = new Set([...new Set(findingsOfFix(number).map(pageSetOf))].flatMap((set) => [...pageSets[set]]));
  const inside = [...pages].filter((page) => cut.has(page)).length;
  // One finding may stand for many pages, which only the whole figure counts.
  return inside === pages.size ? whole : inside;
}

/** Where its links are. The whole site's example may lie outside the cut. */
function placeOfFix(number) {
  const whole = cellOfFix(number, "place") ?? "";
  const lead = cut.name && whole && findingsOfFix(number).find(isInCut);
  const [example] = lead ? placesOf(lead, 1) : [];
  if (!example) return whole;
  const [page, pages] = [example[1], reachOf(number)];
  if (lead.problem.in_template[lead.row]) return `In the template of ${count(pages, "page")} here, such as ${page}`;
  return pages > 1 ? `On ${page} and ${count(pages - 1, "more page")}` : `On ${page}`;
}

function fixesInCut() {
  const numbers = data.tables.edits ? cellsOf("edits", "rank") : [];
  return cut.name ? numbers.filter((number) => findingsOfFix(number).some(isInCut)) : numbers;
}
