// Folds the tree of tree.py into boxes. A box makes its children only when asked, and never more than a few dozen,
// so the work follows what is in view and not the size of the site.

const MOST_NAMED = [14, 6, 20]; // children of the top box, of a section, and further down; the others share a box
const LONGEST_RUN = 60; // a longer list is cut into runs, like the volumes of an encyclopaedia
const MOST_RUNS = 30;

const asideNodes = new Set(tree.asides);
const orphanNodes = new Set(tree.orphans);
const alphabet = new Intl.Collator("en", { numeric: true });

function nodesUnder(node) {
  const nodes = [];
  for (let child = node + 1; child < node + tree.spans[node]; child += tree.spans[child]) nodes.push(child);
  return nodes;
}

/** The pages that the map is to show: all, or those for which `isMatch` is 1. */
class Matches {
  #before = new Uint32Array(tree.pages.length + 1); // for each node, how many earlier ones match

  constructor(isMatch) {
    tree.pages.forEach((page, node) => {
      this.#before[node + 1] = this.#before[node] + (page === null ? 0 : (isMatch?.[page] ?? 1));
    });
  }

  has(node) {
    return this.#before[node + 1] > this.#before[node];
  }

  /** With its own page. */
  under(node) {
    return this.#before[node + tree.spans[node]] - this.#before[node];
  }
}

/** One node with all that is under it, or else a group of siblings, which has a name of its own: "140 more". */
class Box {
  #children;
  #figures;

  constructor(matches, parent, nodes, groupName) {
    Object.assign(this, { matches, parent, nodes });
    this.level = parent ? parent.level + 1 : 0;
    this.isOpen = !parent;
    this.isGroup = Boolean(groupName);
    this.name = groupName ?? nameOfNode(nodes[0]);
    this.page = this.isGroup ? null : tree.pages[nodes[0]];
    this.isMatch = this.page !== null && matches.has(nodes[0]);
    this.size = nodes.reduce((sum, node) => sum + matches.under(node), 0);
    this.canOpen = this.size > Number(this.isMatch);
  }

  holds(wanted) {
    return this.nodes.some((node) => node <= wanted && wanted < node + tree.spans[node]);
  }

  get children() {
    return (this.#children ??= this.isGroup ? this.#members() : this.#largestAndRest());
  }

  #child(nodes, groupName) {
    return new Box(this.matches, this, nodes, groupName);
  }

  /** In the site's own order, except that sections stand before single pages. */
  #largestAndRest() {
    const { matches } = this;
    const all = nodesUnder(this.nodes[0]).filter((node) => matches.under(node));
    const { true: asides = [], false: nodes = [] } = Object.groupBy(all, (node) => asideNodes.has(node));
    if (!this.parent) nodes.sort((a, b) => (tree.spans[b] > 1) - (tree.spans[a] > 1));
    const most = MOST_NAMED[this.level] ?? MOST_NAMED.at(-1);
    const largest = nodes.toSorted((a, b) => matches.under(b) - matches.under(a));
    const named = new Set(nodes.length > most + 2 ? largest.slice(0, most) : nodes);
    const rest = nodes.filter((node) => !named.has(node));
    return [
      ...nodes.filter((node) => named.has(node)).map((node) => this.#child([node])),
      ...(rest.length ? [this.#child(rest, `${digits(rest.length)} more`)] : []),
      ...asides.map((node) => this.#child([node])),
    ];
  }

  #members() {
    if (this.nodes.length <= LONGEST_RUN) return this.nodes.map((node) => this.#child([node]));
    const nodes = this.nodes.toSorted((a, b) => alphabet.compare(nameOfNode(a), nameOfNode(b)));
    const runs = Math.min(Math.ceil(nodes.length / LONGEST_RUN), MOST_RUNS);
    const start = (run) => Math.round((run * nodes.length) / runs);
    return Array.from({ length: runs }, (_, at) => {
      const run = nodes.slice(start(at), start(at + 1));
      return this.#child(run, [run[0], run.at(-1)].map((node) => clipped(nameOfNode(node), 22)).join(" – "));
    });
  }

  /** Of the matching pages in it. `nearest` and `deepest` are in clicks, and null if none has a path. */
  get figures() {
    if (this.#figures) return this.#figures;
    const figures = { content: 0, nearest: null, deepest: null, orphans: 0, unread: 0 };
    const brokenSets = new Set();
    for (const first of this.nodes) {
      for (let node = first; node < first + tree.spans[first]; node++) {
        if (!this.matches.has(node)) continue;
        const depth = depths[tree.pages[node]] ?? null;
        if (depth !== null) figures.nearest = Math.min(figures.nearest ?? depth, depth);
        if (depth !== null) figures.deepest = Math.max(figures.deepest ?? depth, depth);
        if (isContent(tree.pages[node])) figures.content++;
        if (orphanNodes.has(node)) figures.orphans++;
        if (node in tree.broken) brokenSets.add(tree.broken[node]);
        figures.unread += tree.unread[node] ?? 0;
      }
    }
    const broken = new Set([...brokenSets].flatMap((set) => tree.broken_sets[set])).size;
    return (this.#figures = { ...figures, broken });
  }

  /** Itself and the boxes in view under it, from the top down. */
  inView() {
    const boxes = [];
    for (const waiting = [this]; waiting.length;) {
      boxes.push(waiting.pop());
      if (boxes.at(-1).isOpen) waiting.push(...boxes.at(-1).children.toReversed());
    }
    return boxes;
  }

  /** Opens one whole level after another, while no more than `room` boxes are in view under it. */
  unfold(room) {
    for (let level = this.canOpen ? [this] : []; level.length;) {
      const children = level.flatMap((box) => box.children);
      room -= children.length;
      if (room < 0) return;
      for (const box of level) box.isOpen = true;
      level = children.filter((box) => box.canOpen && !box.isGroup);
    }
  }

  /** Opens the way to a page, and gives its box. Undefined if it does not match. */
  reveal(page) {
    const node = nodeOfPage()[page];
    if (!this.matches.under(node)) return undefined;
    let box = this;
    while (box.page !== page) {
      box.isOpen = true;
      box = box.children.find((child) => child.holds(node));
    }
    return box;
  }
}
