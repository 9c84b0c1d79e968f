// What one box of the map looks like: as in the map picture, a name, a count, its depth and the signs of its faults.

const MOST_DASHES = 8;
const MOST_INDENTS = 6; // any further, and no room would be left for a name
const SIGNS = [
  ["broken", "✕", "broken link"],
  ["orphans", "◆", "orphan"],
  ["unread", "+", "unread page"],
];

const isSection = (box) => !box.isGroup && tree.spans[box.nodes[0]] > 1 && !asideNodes.has(box.nodes[0]);
const namedSections = once(() => new Box(new Matches(null), null, [0]).children.filter(isSection));

/** Those that the whole map names take the colours in turn, and keep them whatever is searched for. */
function hueOf(box) {
  if (!isSection(box)) return "var(--slate)";
  const turn = namedSections().findIndex(({ nodes }) => nodes[0] === box.nodes[0]);
  return tree.hues[(turn < 0 ? box.nodes[0] : turn) % tree.hues.length];
}

/** A long name such as java.awt.BorderLayout breaks between its parts. */
const breakable = (name) => name.split(/(?<=[./_])|(?<=\p{Ll})(?=\p{Lu})/u).flatMap((part) => [element("wbr"), part]);

function clicksOf({ nearest, deepest }) {
  if (deepest === null) return "no path";
  return nearest === deepest ? count(deepest, "click") : `${nearest}–${count(deepest, "click")}`;
}

/** The top box says how much is content, since that is the figure in the report's headline. */
function sizeOf({ level, size, figures: { content } }) {
  const others = level === 0 && content ? size - content : 0;
  return count(size - others, "page") + (others ? ` + ${digits(others)} not content` : "");
}

/** One for each click. They are faint beyond the nearest of the box's pages. */
function dashesOf({ nearest, deepest }) {
  const dash = (_, at) => element("i", at < nearest ? {} : { class: "faint" });
  return element("span", { class: "dashes" }, Array.from({ length: Math.min(deepest ?? 0, MOST_DASHES) }, dash));
}

/** The lines at a box's left, which join it to its parent and pass on to its ancestors' later children. */
function railsOf(box) {
  const rails = [];
  for (let step = box; step.level > 1 && rails.length < MOST_INDENTS; step = step.parent) {
    const goesOn = step !== step.parent.children.at(-1);
    rails.unshift(element("i", { class: `rail${step === box ? " joins" : ""}${goesOn ? " goes-on" : ""}` }));
  }
  return rails;
}

function formOf(box) {
  if (box.level > 1) return box.canOpen ? "branch" : "leaf";
  if (box.level === 1) return box.canOpen ? "head" : "lone";
  return "top";
}

function boxElement(box) {
  const { figures, canOpen, level, page } = box;
  const faults = SIGNS.filter(([fault]) => figures[fault]);
  const sign = ([fault, symbol]) => element("b", { class: fault }, symbol + digits(figures[fault]));
  const words = [canOpen && sizeOf(box), level && clicksOf(figures)];
  words.push(...faults.map(([fault, , noun]) => count(figures[fault], noun)));
  const label = [box.name, ...words].filter(Boolean).join(", ");
  const isHeading = level === 0 || (level === 1 && canOpen);
  const size = digits(box.size);
  const card = element(
    "div",
    { class: `card ${formOf(box)}`, title: page === null ? label : `${label}\n${paths[page]}` },
    element("bdi", { class: box.isGroup ? "name of-group" : "name" }, breakable(box.name)),
    element("span", { class: "signs" }, faults.map(sign)),
    isHeading && element("span", { class: "size" }, sizeOf(box)),
    isHeading ? level && element("span", { class: "clicks" }, clicksOf(figures)) : dashesOf(figures),
    canOpen && level && element("span", { class: "toggle" }, !isHeading && box.name !== `${size} more` && size),
  );
  const siblings = box.parent?.children ?? [box];
  const attributes = {
    role: "treeitem",
    tabindex: -1,
    "aria-label": label,
    "aria-level": level + 1,
    "aria-posinset": siblings.indexOf(box) + 1,
    "aria-setsize": siblings.length,
  };
  return element("div", attributes, railsOf(box), card);
}
