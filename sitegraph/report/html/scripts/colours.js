// Ways to colour the dots. Each gives groups of pages, in the order in which they are painted.
// A colour is the name of a property in theme.css.

const RAMP = ["--ink", "--ramp-1", "--ramp-2", "--ramp-3", "--ramp-4", "--ramp-5"];
const SEVERITIES = { error: "Errors", warning: "Warnings", info: "Notes" };

const problemsOf = (severity) => data.problems.filter((problem) => problem.severity === severity);

function byDepth() {
  const content = allPages.filter(isContent);
  const deepest = content.reduce((most, page) => Math.max(most, depths[page] ?? 0), 0);
  const last = RAMP.length - 1;
  const groups = RAMP.map((colour, depth) => ({
    colour,
    label: depth === last && deepest > last ? `${last}–${count(deepest, "click")}` : count(depth, "click"),
    pages: content.filter((page) => depths[page] != null && Math.min(depths[page], last) === depth),
  }));
  groups[0].label = "Start";
  const lost = (check, label) => {
    const pages = pagesWith(data.problems.filter((problem) => problem.check === check));
    return { colour: "--orphan", label, pages, standsOut: true };
  };
  const unreached = [lost("orphan-page", "Orphan"), lost("not-reached", "Not reached")];
  const counted = new Set(unreached.flatMap((group) => group.pages));
  const pathless = content.filter((page) => depths[page] == null && !counted.has(page));
  const others = allPages.filter((page) => !isContent(page) && !counted.has(page));
  return [
    { colour: "--rule", label: "Not content", pages: others },
    ...groups,
    { colour: "--clean", label: "No path", pages: pathless },
    ...unreached,
  ];
}

/** A fault in a template is on so many pages that it would hide all else, so it has a quiet colour. */
function byProblem() {
  const worst = new Array(paths.length);
  for (const page of pagesWith(data.problems)) worst[page] = "template";
  for (const severity of ["info", "warning", "error"]) {
    for (const page of unionOf(setsOf(problemsOf(severity), false))) worst[page] = severity;
  }
  const group = (severity) => allPages.filter((page) => worst[page] === severity);
  return [
    { colour: "--clean", label: "No findings", pages: group(undefined) },
    { colour: "--template", label: "Only a template's faults", pages: group("template") },
    { colour: "--ramp-2", label: SEVERITIES.info, pages: group("info") },
    { colour: "--orphan", label: SEVERITIES.warning, pages: group("warning") },
    { colour: "--error", label: SEVERITIES.error, pages: group("error"), standsOut: true },
  ];
}

function byScore() {
  const band = (page) => Math.min(4, Math.floor((scores[page] ?? 0) / 20));
  return [0, 1, 2, 3, 4].map((step) => ({
    colour: RAMP[5 - step],
    label: `${step * 20}–${step === 4 ? 100 : step * 20 + 19}`,
    pages: allPages.filter((page) => band(page) === step),
  }));
}

const COLOURINGS = { depth: once(byDepth), problem: once(byProblem), score: once(byScore) };
