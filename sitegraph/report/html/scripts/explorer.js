// Joins the search box, the filter, the map and the panel.

class Explorer {
  #filters = new Map(); // an option of the filter -> a function that gives its pages
  #matches = allPages;

  constructor(root) {
    this.root = root;
    for (const part of ["search", "filter", "colouring", "panel", "tooltip", "status"]) {
      this[part] = root.querySelector(`.${part}`);
    }
    this.map = new PageMap(root);
    this.groups = groupMenus(() => this.#narrow());
    this.filter.after(...this.groups.elements);
    this.#offerFilters();
    this.#listen();
    this.map.colourBy(this.colouring.value);
    this.#narrow();
  }

  #offerFilters() {
    this.#offer("All pages", () => allPages);
    for (const [severity, label] of Object.entries(SEVERITIES)) {
      const problems = problemsOf(severity);
      if (!problems.length) continue;
      const group = this.filter.appendChild(element("optgroup", { label }));
      if (problems.length > 1) this.#offer(`All ${label.toLowerCase()}`, () => pagesWith(problems), group);
      for (const problem of problems) this.#offer(problem.title, () => pagesWith([problem]), group);
    }
  }

  #offer(label, pages, group = this.filter) {
    const option = group.appendChild(element("option", {}, label));
    this.#filters.set(option, once(pages));
    return option;
  }

  #listen() {
    const { map, root } = this;
    const { canvas, camera } = map;
    this.search.addEventListener("input", () => this.#narrow());
    this.search.addEventListener("keydown", ({ key }) => {
      if (key === "Enter" && this.#matches.length) this.goTo(this.#matches[0]);
    });
    this.filter.addEventListener("change", () => this.#narrow());
    this.colouring.addEventListener("change", () => map.colourBy(this.colouring.value));
    root.addEventListener("keydown", ({ key }) => key === "Escape" && map.selection && this.#goBack());
    root.querySelector(".zoom-in").addEventListener("click", () => camera.zoom(1.6));
    root.querySelector(".zoom-out").addEventListener("click", () => camera.zoom(1 / 1.6));
    root.querySelector(".zoom-all").addEventListener("click", () => camera.showAll());
    steerByPointer(canvas, camera, {
      onClick: (x, y) => this.#select(map.pageAt(x, y)),
      onHover: (x, y) => this.#hover(map.pageAt(x, y)),
    });
    steerByKeys(canvas, camera, {
      onEnter: () => this.#select(map.pageAt(camera.width / 2, camera.height / 2, Infinity)),
    });
  }

  #narrow() {
    const pages = this.groups.keep(this.#filters.get(this.filter.selectedOptions[0])());
    const typed = this.search.value.trim();
    this.#matches = typed ? search(pages, typed) : [...pages].sort(nearestFirst);
    this.map.isMatch = typed || pages !== allPages ? new Uint8Array(paths.length) : null;
    if (this.map.isMatch) for (const page of this.#matches) this.map.isMatch[page] = 1;
    this.map.camera.showAll();
    this.#select(null);
  }

  #select(page) {
    const { map, panel } = this;
    const goTo = (other) => this.goTo(other);
    if (page === null) {
      const size = this.#matches.length;
      const all = count(paths.length, "page") + (allPages.every(isContent) ? "" : " of all kinds");
      const heading = map.isMatch ? `${digits(size)} of ${all}` : all;
      map.selection = null;
      panel.replaceChildren(...listPanel(heading, this.#matches, goTo));
    } else {
      map.selection = {
        page,
        path: clickPath(page),
        sources: linksIn(page).sort(nearestFirst),
        targets: linksOut[page],
      };
      panel.replaceChildren(...pagePanel(map.selection, goTo, () => this.#goBack()));
    }
    this.status.textContent = panel.querySelector("h3").textContent;
    panel.scrollTop = 0;
    map.repaint();
  }

  #goBack() {
    const hadFocus = this.panel.contains(document.activeElement);
    this.#select(null);
    if (hadFocus) this.panel.querySelector("li button")?.focus({ preventScroll: true });
  }

  #hover(page) {
    const { map, tooltip } = this;
    tooltip.hidden = page === null;
    map.canvas.classList.toggle("over-page", page !== null);
    if (page === null) return;
    tooltip.replaceChildren(element("bdi", {}, nameOf(page)), element("span", { class: "url" }, paths[page]));
    const [x, y] = map.pointOf(page);
    const [left, above] = [x - tooltip.offsetWidth / 2, y - map.radius - tooltip.offsetHeight - 8];
    tooltip.style.left = `${Math.max(0, Math.min(left, map.camera.width - tooltip.offsetWidth))}px`;
    tooltip.style.top = `${above < 0 ? y + map.radius + 16 : above}px`;
  }

  goTo(page) {
    this.#select(page);
    this.map.bringIntoView([page, ...this.map.selection.path]);
    this.panel.querySelector("h3").focus({ preventScroll: true });
  }

  /** Filters the map to the pages of one finding. */
  showSet(label, set) {
    this.oneFinding?.remove();
    this.oneFinding = this.#offer(label, () => unionOf([set]));
    this.oneFinding.selected = true;
    for (const control of [this.search, ...this.groups.elements]) control.value = "";
    this.#narrow();
    this.filter.focus({ preventScroll: true });
  }
}

const explorer = new Explorer(document.querySelector(".explorer"));
document.documentElement.classList.add("ready");
