// Questions about the site. A page is its row in the table of pages.

const cellsOf = (table, column) => data.tables[table].columns[column]?.cells ?? [];
const pageColumns = (...names) => names.map((name) => cellsOf("pages", name));
const [paths, titles, depths, scores, kinds] = pageColumns("url", "title", "depth", "link_score", "kind");
const allPages = paths.map((_, page) => page);
const isContent = (page) => kinds[page] === "content";
const pageNumbers = once(() => new Map(paths.map((path, page) => [path, page])));
const searchTexts = once(() => paths.map((path, page) => `${path} ${titles[page] ?? ""}`.toLowerCase()));

const nameOf = (page) => data.names[page] || paths[page];
const nearestFirst = (a, b) => (depths[a] ?? 1e9) - (depths[b] ?? 1e9) || a - b;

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

/** The findings about a page or its links, as [problem, row of that problem's table]. */
function findingsOn(page) {
  const found = [];
  for (const problem of data.problems) {
    problem.page_sets.forEach((set, row) => holds(pageSets[set], page) && found.push([problem, row]));
  }
  return found;
}

/** Those of the pages that hold every word, a whole path or title first. */
function search(pages, typed) {
  const [texts, matches, whole] = [searchTexts(), matcher(typed), asPath(typed)];
  const isWhole = (page) => paths[page].toLowerCase() === whole || titles[page]?.toLowerCase() === whole;
  const found = pages.filter((page) => matches(texts[page])).sort(nearestFirst);
  return [...found.filter(isWhole), ...found.filter((page) => !isWhole(page))];
}
