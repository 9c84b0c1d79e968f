// The reader's place, kept in the URL's fragment, so that Reload, Back and a pasted address all return to it:
//
//   #explorer?page=/shop/7&search=kettle&section=Shop
//
// Before the "?" is the key `at`: the id of the element in view, which is opened if it is a <details>. So a plain
// #check-deep-page is an address too. Every value is a string, and "" where the key is absent.
//
//   place.get("page")
//   place.push({ at: "edits", edit: 3 })   a step that Back undoes; it scrolls if `at` is given
//   place.replace({ search: "ket" })       no step, as for each letter typed; "" or null drops a key
//   place.watch(["section"], show)         calls show() now, and whenever one of these keys changes
//   place.href({ at: "edits", edit: 3 })   "#edits?edit=3"; a click on any link to "#…" pushes its keys
//
// Keys that a change does not name are kept. A control only writes the place, and a watcher only shows it.
// `section` and `segment` cut the whole report; `finding` and `edit` name one of each; a table's keys begin with its
// name and a dot. The explorer has `page`, `search`, `filter`, `kind`, `view` and `colour`.

class Place {
  #keys = Place.#parse(location.hash);
  #watchers = [];
  // A notebook's frame has no address to show, and its steps would take over the notebook's Back button.
  #hasHistory = location.protocol !== "about:" && location.protocol !== "data:";

  constructor() {
    addEventListener("popstate", () => {
      this.#change(Place.#parse(location.hash));
      this.#arrive();
    });
    document.addEventListener("click", (event) => {
      const href = event.target.closest("a")?.getAttribute("href");
      if (!href?.startsWith("#") || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.push(Place.#parse(href));
    });
    queueMicrotask(() => this.#arrive()); // once the scripts after this one have filled the page
  }

  static #parse(fragment) {
    const [, at, query] = fragment.match(/^#?([^?]*)\??(.*)$/s);
    return { ...Object.fromEntries(new URLSearchParams(query)), ...(at && { at }) };
  }

  get(key) {
    return this.#keys[key] ?? "";
  }

  href({ at, ...keys }) {
    const query = new URLSearchParams(Object.entries(keys).map(([key, value]) => [key, value ?? ""]));
    return `#${at ?? ""}${query.size ? "?" : ""}${String(query).replaceAll("%2F", "/")}`;
  }

  push(changes) {
    this.#write(changes, "pushState");
    if (changes.at) this.#open()?.scrollIntoView();
  }

  replace(changes) {
    this.#write(changes, "replaceState");
  }

  watch(keys, show) {
    this.#watchers.push({ keys, show });
    show();
  }

  #write(changes, method) {
    const filled = Object.entries({ ...this.#keys, ...changes }).filter(([, value]) => (value ?? "") !== "");
    const keys = Object.fromEntries(filled.map(([key, value]) => [key, String(value)]));
    const isSame = this.href(keys) === this.href(this.#keys);
    if (!isSame) this.#record(method, this.href(keys));
    this.#change(keys);
  }

  #record(method, url) {
    try {
      if (this.#hasHistory) history[method]({ isVisited: true }, "", url);
    } catch {
      // Browsers refuse a burst of changes, and some refuse any in a sandbox. The page still follows the place.
    }
  }

  #change(keys) {
    const before = this.#keys;
    this.#keys = keys;
    for (const watcher of this.#watchers) {
      if (watcher.keys.some((key) => (before[key] ?? "") !== (keys[key] ?? ""))) watcher.show();
    }
  }

  /** After Back or Reload the browser scrolls to where the reader was. After a pasted address, we do. */
  #arrive() {
    const target = this.#open();
    if (history.state?.isVisited) return;
    target?.scrollIntoView();
    this.#record("replaceState", location.href);
  }

  #open() {
    const target = document.getElementById(this.get("at"));
    for (let part = target?.closest("details"); part; part = part.parentElement.closest("details")) part.open = true;
    return target;
  }
}

const place = new Place();
