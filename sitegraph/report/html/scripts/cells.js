// What a table's cells show. templates/table.html does the same for a reader without scripts.

function openExplorer(show) {
  // As a step in the history, so that Back returns to the table.
  location.hash = "explorer";
  document.getElementById("explorer").scrollIntoView();
  show();
}

function locatedAddress(short) {
  const page = pageNumbers().get(short);
  const onclick = () => openExplorer(() => explorer.goTo(page));
  const label = "Show in the explorer";
  return [
    address(short),
    page !== undefined && button({ class: "locate", title: label, "aria-label": label, onclick }),
  ];
}

function linesCell(lines) {
  const elements = lines.map(([before, url, after]) => element("div", {}, before, url && locatedAddress(url), after));
  const folded = elements.splice(data.lines_in_view);
  const summary = element("summary", {}, "and more");
  return folded.length ? [...elements, element("details", {}, summary, folded)] : elements;
}

const CELLS = {
  text: (text) => text,
  url: (short) => short && locatedAddress(short),
  number: (number) => number !== null && digits(number),
  lines: linesCell,
};

/** In a table of findings, the number of pages opens them in the explorer. */
function cellRenderer(tableName) {
  const problem = data.problems.find(({ check }) => check === tableName);
  return (name, { kind, cells }, row) => {
    const content = CELLS[kind](cells[row]);
    const set = problem?.page_sets[row];
    if (name !== "pages" || !pageSets[set]?.length) return content;
    const label = `${problem.name}: ${cellsOf(tableName, "url")[row][0][1]}`;
    const onclick = () => openExplorer(() => explorer.showSet(label, set));
    return button({ class: "more", title: "Show these pages in the explorer", onclick }, content);
  };
}
