// The map with names: the top box, and a column for each section. It is an ARIA tree, and has that pattern's keys.

const ROOM = 24; // boxes in a column before the reader opens any; a phone has one column for all sections
const isPhone = matchMedia("(max-width: 720px)"); // as in explorer.css

class Board {
  #elements; // of the boxes that have been in view
  #boxes = new WeakMap(); // by their elements
  #columns; // by their sections
  #current; // the one that Tab stops at
  #selected;

  /** `onSelect` is given a page. */
  constructor(root, onSelect) {
    Object.assign(this, { root, onSelect });
    root.addEventListener("click", ({ target }) => {
      const box = this.#boxes.get(target.closest("[role=treeitem]"));
      if (!box) return;
      if (target.closest(".toggle")) this.#toggle(box);
      else this.#choose(box);
      this.#focus(box);
    });
    root.addEventListener("keydown", (event) => {
      const action = !event.ctrlKey && !event.metaKey && !event.altKey && this.#actionOf(event.key);
      if (!action) return;
      event.preventDefault();
      action();
    });
  }

  /** Starts afresh, with all pages or with those for which `isMatch` is 1. */
  narrow(isMatch) {
    this.top = this.#current = new Box(new Matches(isMatch), null, [0]);
    const sections = this.top.children;
    const room = isPhone.matches ? ROOM / sections.length : ROOM;
    for (const section of sections) if (!section.isGroup) section.unfold(room);
    this.#elements = new Map();
    this.#selected = undefined;
    const column = (section) => element("div", { class: "column", role: "none", style: `--hue: ${hueOf(section)}` });
    this.#columns = new Map(sections.map((section) => [section, column(section)]));
    const columns = element("div", { class: "columns", role: "none" }, [...this.#columns.values()]);
    if (this.root.firstChild) this.root.scrollTop = 0; // not while the report opens, which a layout would slow
    this.root.replaceChildren(this.#elementOf(this.top), columns);
    this.#draw();
  }

  /** Marks a page, or none, and scrolls to it. */
  select(page) {
    this.#selected = page === null ? undefined : this.top.reveal(page);
    this.#current = this.#selected ?? this.#current;
    this.#draw();
    if (this.#selected) scrollWithin(this.root, this.#elements.get(this.#selected));
  }

  /** A page is selected and opened. Choosing it again, or a box with no page, opens or closes it. */
  #choose(box) {
    const isNew = box.page !== null && box !== this.#selected;
    if (!isNew || !box.isOpen) this.#toggle(box);
    if (isNew) this.onSelect(box.page);
  }

  #toggle(box) {
    if (box.canOpen && box.parent) box.isOpen = !box.isOpen;
    this.#current = box;
    this.#draw();
  }

  #actionOf(key) {
    const [box, boxes] = [this.#current, this.top.inView()];
    const at = boxes.indexOf(box);
    const keys = {
      ArrowDown: () => this.#focus(boxes[at + 1]),
      ArrowUp: () => this.#focus(boxes[at - 1]),
      ArrowRight: () => (box.isOpen ? this.#focus(box.children[0]) : this.#toggle(box)),
      ArrowLeft: () => (box.isOpen ? this.#toggle(box) : this.#focus(box.parent)),
      Home: () => this.#focus(boxes[0]),
      End: () => this.#focus(boxes.at(-1)),
      Enter: () => this.#choose(box),
      " ": () => this.#toggle(box),
    };
    if (keys[key] || key.length > 1) return keys[key];
    const following = [...boxes.slice(at + 1), ...boxes.slice(0, at)];
    return () => this.#focus(following.find(({ name }) => unaccented(name).startsWith(unaccented(key))));
  }

  #focus(box) {
    if (!box) return;
    this.#elements.get(this.#current).tabIndex = -1;
    this.#current = box;
    this.#elements.get(box).tabIndex = 0;
    this.#elements.get(box).focus();
  }

  /** Boxes that stay in view are left alone, and so keep the focus. */
  #draw() {
    this.#elementOf(this.top);
    for (const [section, column] of this.#columns) {
      const wanted = new Set(section.inView().map(this.#elementOf, this));
      for (const child of [...column.children]) if (!wanted.has(child)) child.remove();
      let next = column.firstChild;
      for (const child of wanted) {
        if (child === next) next = next.nextSibling;
        else column.insertBefore(child, next);
      }
    }
  }

  #elementOf(box) {
    if (!this.#elements.has(box)) {
      this.#elements.set(box, boxElement(box));
      this.#boxes.set(this.#elements.get(box), box);
    }
    return Object.assign(this.#elements.get(box), {
      tabIndex: box === this.#current ? 0 : -1,
      ariaExpanded: box.canOpen ? String(box.isOpen) : null,
      ariaSelected: box.page === null ? null : String(box === this.#selected),
    });
  }
}
