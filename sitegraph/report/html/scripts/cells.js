// What a table's cells show. templates/table.html does the same for a reader without scripts.

const TEMPLATE_PAGES_ON_PAPER = 10; // one edit mends them all

/** Leaves the detail of a finding or a fix, and forgets where its table was. */
const NO_DETAIL = Object.fromEntries(
  ["finding", "edit", ...TABLE_KEYS.map((key) => `detail.${key}`)].map((key) => [key]),
);

/** A link within the report, which closes any detail that is open. */
function linkTo(keys, attributes, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    place.push({ ...NO_DETAIL, ...keys });
  };
  return element("a", { href: place.href(keys), onclick, ...attributes }, ...children);
}

const fixLink = (number, ...children) => linkTo({ edit: number }, { class: "to-fix" }, ...children);
const findingLink = (finding, words) => linkTo({ finding: findingKey(finding) }, { class: "to-finding" }, words);

function locatedAddress(short) {
  const onclick = () => {
    place.push({ ...NO_DETAIL, at: "explorer", page: short, search: null, filter: null, kind: null });
    explorer.goTo(pageNumbers().get(short));
  };
  const label = "Show in the explorer";
  return [
    address(short),
    pageNumbers().has(short) && button({ class: "locate", title: label, "aria-label": label, onclick }),
  ];
}

const lineOf = ([before, url, after]) => element("div", {}, before, url && locatedAddress(url), after);
const leftOffPaper = (lines) =>
  element("div", { class: "quiet" }, `and ${digits(lines)} more, in the report on screen`);

function linesCell(lines, linesOnPaper) {
  const shown = lines.slice(0, linesOnPaper ?? data.lines_in_view).map(lineOf);
  const rest = lines.slice(shown.length);
  if (!rest.length) return shown;
  if (linesOnPaper) return [...shown, leftOffPaper(rest.length)];
  const fold = element("details", {}, element("summary", {}, `and ${digits(rest.length)} more`));
  fold.addEventListener("toggle", () => fold.append(...rest.map(lineOf)), { once: true });
  return [...shown, fold];
}

/** The first pages of a finding, and the way to the rest. */
function placesCell(finding, linesOnPaper) {
  const isTemplates = finding.problem.in_template[finding.row];
  const onPaper = isTemplates ? Math.min(linesOnPaper, TEMPLATE_PAGES_ON_PAPER) : linesOnPaper;
  const shown = placesOf(finding, linesOnPaper ? onPaper : data.lines_in_view).map(lineOf);
  const rest = placeCount(finding) - shown.length;
  if (linesOnPaper) return [...shown, rest > 0 && leftOffPaper(rest)];
  for (const line of shown) line.className = "clipped";
  return [...shown, rest > 0 && findingLink(finding, `and ${count(rest, "more page")}`)];
}

/** The number of a finding's pages shows them in the explorer. */
function pageCountCell(finding) {
  const [pages, set] = [placeCount(finding), pageSetOf(finding)];
  if (!pages || !pageSets[set].length) return CELLS.number(pages);
  const onclick = () =>
    place.push({ at: "explorer", filter: findingKey(finding), page: null, search: null, kind: null });
  return button({ class: "more", title: "Show these pages in the explorer", onclick }, digits(pages));
}

const CELLS = {
  text: (text) => text,
  url: (short) => short && locatedAddress(short),
  number: (number) => number !== null && digits(number),
  lines: linesCell,
};

const plainCell = ({ kind, cells }, row, linesOnPaper) => CELLS[kind](cells[row], linesOnPaper);
