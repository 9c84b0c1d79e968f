// Joins the explorer's controls, its two views and its panel. Controls write the address, and the rest follows it.

class Explorer {
  #matches = allPages;
  #page = null;

  constructor(root) {
    this.root = root;
    for (const part of ["search", "filter", "colouring", "tooltip", "status"]) {
      this[part] = root.querySelector(`.${part}`);
    }
    this.board = new Board(root.querySelector(".board"), (page) => this.#select(page));
    this.map = new PageMap(root);
    this.panel = new Panel(root.querySelector(".panel"));
    this.filter.after(
      ...GROUPS.flatMap((name) => groupMenu(name, (chosen) => this.#go({ ...chosen, page: "" })) ?? []),
    );
    const option = ({ key, label }) => element("option", { value: key }, label);
    this.filter.append(...FILTER_GROUPS.map(([label, filters]) => element("optgroup", { label }, filters.map(option))));
    root.querySelector(".of-unread").hidden = !Object.keys(tree.unread).length;
    this.#listen();
    place.watch(["search", "filter", ...GROUPS], () => this.#narrow());
    place.watch(["view", "colour"], () => this.#showView());
    place.watch(["page", "search", "filter", ...GROUPS, "view"], () => this.#showPage());
  }

  #listen() {
    const { map, root, search } = this;
    const { canvas, camera } = map;
    search.addEventListener("focus", () => setTimeout(prepareSearch));
    search.addEventListener("input", () => {
      // One step in the history for a search, and not one for each letter.
      const isNewStep = !place.get("search") || place.get("page");
      this.#go({ search: search.value, page: "" }, isNewStep ? "push" : "replace");
    });
    search.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing && this.#matches.length) this.goTo(this.#matches[0]);
    });
    this.filter.addEventListener("change", () => this.#go({ filter: this.filter.value, page: "" }));
    this.colouring.addEventListener("change", () => this.#go({ colour: this.colouring.value }));
    for (const view of root.querySelectorAll(".views button")) {
      view.addEventListener("click", () => this.#go({ view: view.value }));
    }
    root.addEventListener("keydown", ({ key }) => key === "Escape" && this.#page !== null && this.#select(null));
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

  /** Changes the address, and leaves the page where it is unless the answer would be out of sight. */
  #go(changes, step = "push") {
    place[step](changes);
    place.replace({ at: "explorer" });
    if (isPhone.matches && window === window.top) this.root.scrollIntoView({ block: "nearest" });
  }

  #select(page) {
    this.#go({ page: paths[page] });
  }

  /** Selects a page that the reader named in words, so it has to be found among the dots too. */
  goTo(page) {
    this.#select(page);
    if (this.map.fit()) this.#frameSelection();
    this.panel.root.querySelector("h3").focus({ preventScroll: true });
  }

  #narrow() {
    const filter = filterNamed(place.get("filter"));
    const typed = place.get("search").trim();
    if (this.search.value !== place.get("search")) this.search.value = place.get("search");
    this.#showFilter(filter);

    const pages = inChosenGroups(filter?.pages() ?? allPages);
    this.#matches = typed ? search(pages, typed) : pages.toSorted((a, b) => contentFirst(a, b) || nearestFirst(a, b));
    const isMatch = typed || pages !== allPages ? new Uint8Array(paths.length) : null;
    if (isMatch) for (const page of this.#matches) isMatch[page] = 1;
    this.root.classList.toggle("narrowed", Boolean(isMatch));
    this.map.isMatch = isMatch;
    if (this.map.camera.width) this.map.camera.showAll();
    this.board.narrow(isMatch);
    this.panel.forget();
  }

  /** The menu has an option for one finding only while that is chosen. */
  #showFilter(filter) {
    this.filter.querySelector(".one-finding")?.remove();
    if (filter?.key.includes(":")) {
      this.filter.append(element("option", { class: "one-finding", value: filter.key }, filter.label));
    }
    this.filter.value = filter?.key ?? "";
  }

  #showView() {
    const view = place.get("view") === "dots" ? "dots" : "";
    this.root.classList.toggle("as-dots", view === "dots");
    for (const each of this.root.querySelectorAll(".views button")) each.ariaPressed = String(each.value === view);
    this.colouring.value = Object.hasOwn(COLOURINGS, place.get("colour")) ? place.get("colour") : "depth";
    this.map.colourBy(this.colouring.value);
  }

  #showPage() {
    const { map, panel } = this;
    const [before, path] = [this.#page, place.get("page")];
    const page = (this.#page = path ? (pageNumbers().get(path) ?? pagesAt(path)[0] ?? null) : null);
    const goTo = (other) => this.goTo(other);
    this.root.classList.toggle("with-page", page !== null);
    if (page === null) {
      const all = count(paths.length, "page") + (allPages.every(isContent) ? "" : " of all kinds");
      const heading = map.isMatch ? `${digits(this.#matches.length)} of ${all}` : all;
      map.selection = null;
      panel.show(page, () => listPanel(heading, this.#matches, goTo, before));
    } else {
      const sources = linksIn(page).sort(nearestFirst);
      map.selection = { page, path: clickPath(page), sources, targets: linksOut[page] };
      panel.show(page, () => pagePanel(map.selection, goTo, () => this.#select(null)));
    }
    this.status.textContent = panel.root.querySelector("h3").textContent;
    this.board.select(page);
    if (page !== null && map.fit() && !map.isInView(page)) this.#frameSelection();
    map.repaint();
  }

  #frameSelection() {
    this.map.bringIntoView([this.#page, ...this.map.selection.path]);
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
}

const explorer = new Explorer(document.querySelector(".explorer"));
document.documentElement.classList.add("ready");
