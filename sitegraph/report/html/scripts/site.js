// Questions about the site. A page is its row in the table of pages.

const cellsOf = (table, column) => data.tables[table].columns[column]?.cells ?? [];
const pageColumns = (...names) => names.map((name) => cellsOf("pages", name));
const [paths, titles, depths, scores, kinds] = pageColumns("url", "title", "depth", "link_score", "kind");
const allPages = paths.map((_, page) => page);
const isContent = (page) => kinds[page] === "content";
const pageNumbers = once(() => new Map(paths.map((path, page) => [path, page])));

const nameOf = (page) => data.names[page] || paths[page];
const contentFirst = (a, b) => isContent(b) - isContent(a);
const nearestFirst = (a, b) => (depths[a] ?? 1e9) - (depths[b] ?? 1e9) || a - b;

const { tree } = data;
const nameOfNode = (node) => tree.names[node] || nameOf(tree.pages[node]);
const nameOnMap = (page) => nameOfNode(nodeOfPage()[page]);
const nodeOfPage = once(() => {
  const nodes = new Uint32Array(paths.length);
  for (const [node, page] of tree.pages.entries()) if (page !== null) nodes[page] = node;
  return nodes;
});

function clipped(text, longest) {
  const letters = [...text];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : text;
}

/** The pages from the start page to this one; empty if there is no path. */
function clickPath(page) {
  const path = [];
  for (let step = depths[page] == null ? null : page; step !== null; step = data.before[step]) path.push(step);
  return path.reverse();
}

/** The pages above this one in the hierarchy, from the top. */
function pagesAbove(page) {
  const above = new Set();
  for (let step = data.parents[page]; step !== null && !above.has(step); step = data.parents[step]) above.add(step);
  return [...above].reverse();
}

function holds(sorted, page) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < page) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === page;
}

const linksIn = (page) => allPages.filter((source) => holds(linksOut[source], page));

/** The pages that any of these page sets hold. */
function unionOf(sets) {
  const isIn = new Uint8Array(paths.length);
  for (const set of new Set(sets)) for (const page of pageSets[set]) isIn[page] = 1;
  return allPages.filter((page) => isIn[page]);
}

const pagesWith = (problems) => unionOf(problems.flatMap((problem) => problem.page_sets));

/** The page sets of the findings that are a template's, or of those that are not. */
const setsOf = (problems, inTemplate) =>
  problems.flatMap(({ page_sets, in_template }) => page_sets.filter((_, row) => in_template[row] === inTemplate));

/** The address that a finding is about. */
const subjectOf = (problem, row) => cellsOf(problem.check, "url")[row][0][1];

/** The findings about a page or its links, as [problem, row of that problem's table]. A template's come last. */
function findingsOn(page) {
  const found = [];
  for (const problem of data.problems) {
    problem.page_sets.forEach((set, row) => holds(pageSets[set], page) && found.push([problem, row]));
  }
  return found.sort(([one, row], [other, otherRow]) => one.in_template[row] - other.in_template[otherRow]);
}
