// The first screen: the top fixes as links, and the figures of the cut. overview.py has those of the whole site.

const TOP_FIXES = 5;
const summaryPart = (selector) => document.querySelector(`#summary ${selector}`);

/** By name, the figures that can be told of a part, each as [number, noun, words after it, tone]. */
function figuresOfCut(content, findings) {
  const having = (test) => findings.filter(test).length;
  const deepest = content.reduce((most, page) => Math.max(most, cellsOf("pages", "depth")[page] ?? 0), 0);
  const links = cut.pages.reduce((sum, page) => sum + linksOut[page].filter((to) => cut.has(to)).length, 0);
  return {
    pages: [content.length, "page"],
    links: [links, "link", " among them"],
    depth: [deepest, "click", " deep"],
    "least-depth": [deepest, "click", " deep, or more"],
    errors: [having((each) => severityOf(each) === "error"), "error", "", "error"],
    warnings: [having((each) => severityOf(each) === "warning"), "warning", "", "warning"],
    orphans: [having(({ problem }) => problem.check === "orphan-page"), "orphan page", "", "warning"],
    "not-reached": [having(({ problem }) => problem.check === "not-reached"), "page", " not reached", "warning"],
    new: [having((each) => cellOf(each, "new")), "new finding", "", "error"],
  };
}

function figureItem([number, noun, after = "", tone = ""]) {
  const [value, ...words] = count(number, noun).split(" ");
  const label = element("dt", {}, words.join(" ") + after);
  return element("div", {}, label, element("dd", { class: number ? tone : "" }, value));
}

function showCutFigures(content, fixes) {
  const others = cut.pages.length - content.length;
  const size = count(content.length, "page") + (others ? `, and ${count(others, "URL")} of other kinds` : "");
  const verdict = cut.pages.length ? `Only ${cut.name}: ${size}.` : `No page is in ${cut.name}.`;
  const undo = linkTo({ section: null, segment: null }, { class: "screen-only" }, "Show the whole site");
  summaryPart(".cut-verdict").replaceChildren(element("bdi", {}, verdict), " ", undo);

  const findings = data.problems.flatMap(findingsOf);
  const figures = figuresOfCut(content, findings);
  const names = Array.from(document.querySelectorAll("[data-figure]"), ({ dataset }) => dataset.figure);
  const items = names.filter((name) => name in figures).map((name) => figureItem(figures[name]));
  summaryPart(".figures.only-in-cut").replaceChildren(...items);

  const grouped = ` groups ${count(findings.length, "finding")} into ${count(fixes.length, "edit")}.`;
  const words = fixes.length
    ? ["The ", linkTo({ at: "edits" }, {}, "work list"), grouped]
    : ["The work list has nothing for this part."];
  summaryPart(".fixes-in-cut").replaceChildren(...words);
}

function fixItem(number, allContent) {
  const cell = (column) => cellOfFix(number, column);
  const [severity, pages] = [SEVERITY_OF[cell("severity")], reachOf(number)];
  const where = placeOfFix(number).replace(/^./, (letter) => ` ${letter.toLowerCase()}`);
  const kind = element("span", { class: `severity ${severity}` }, cell("check"));
  const about = element("small", {}, cell("new") && [element("b", { class: "new" }, "New"), " "], kind, where);
  const visits =
    cell("visits") && element("small", {}, `${digits(cell("visits"))} ${summaryPart(".fixes").dataset.visitsUnit}`);
  const share = element("div", { style: `width: ${Math.min(100, (100 * pages) / (allContent || 1))}%` });
  return element(
    "li",
    { style: `counter-set: fix ${number}` },
    fixLink(number, element("strong", {}, cell("action")), about),
    element(
      "div",
      { class: "reach" },
      count(pages, "page"),
      visits,
      element("div", { class: `bar ${severity}` }, share),
    ),
  );
}

place.watch(CUT_KEYS, () => {
  const [content, fixes] = [cut.pages.filter(isContent), fixesInCut()];
  summaryPart(".fixes").replaceChildren(...fixes.slice(0, TOP_FIXES).map((number) => fixItem(number, content.length)));
  if (cut.name) showCutFigures(content, fixes);
});
