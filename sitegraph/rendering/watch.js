// Runs before a page's own scripts, to tell when its links have settled and what it has become.
(() => {
  if (window !== top || !location.protocol.startsWith("http")) return;

  const BEAT = 20; // ms without a change that count as quiet
  const LONGEST_TIMER = 2000; // a longer one is for a visitor who has already seen the page
  const PATIENCE = LONGEST_TIMER + 500; // from the last new link or answer, for pages that never keep still
  const UNSEEN_WORK = 400; // for workers, databases and WebAssembly, whose progress cannot be watched
  const MOST_FRAMES = 30; // a page that asks for more is an animation

  const { setTimeout, clearTimeout, requestIdleCallback } = window;
  const now = performance.now.bind(performance);
  const firstPath = location.pathname;
  const timers = new Map(); // id -> whether it is waited for
  const shadowRoots = new Set();
  const hrefs = new Set();
  let hasChanged = true;
  let hasLoaded = false; // not `readyState`, which a late document.write() sets back for good
  let frames = 0;
  addEventListener("load", () => (hasLoaded = true));

  /** Call `after` with the result and the arguments of each call of a built-in function. */
  function tap(owner, name, after) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(original, self, values) {
        const result = Reflect.apply(original, self, values);
        after(result, ...values);
        return result;
      },
    });
  }

  // Each page is a first visit, whatever this tab has shown before.
  localStorage.clear();
  sessionStorage.clear();
  for (const cookie of document.cookie.split("; ").filter(Boolean)) {
    document.cookie = `${cookie.split("=")[0]}=; path=/; max-age=0`;
  }
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;

  tap(window, "setTimeout", (id, _, delay) => {
    timers.set(id, !(delay > LONGEST_TIMER));
    setTimeout(() => timers.delete(id), delay); // timers of one delay fire in order
  });
  tap(window, "setInterval", (id, _, delay) => timers.set(id, !(delay > LONGEST_TIMER)));
  for (const name of ["clearTimeout", "clearInterval"]) tap(window, name, (_, id) => timers.delete(id));
  const linger = () => window.setTimeout(() => {}, UNSEEN_WORK);
  tap(window, "requestAnimationFrame", () => frames++ < MOST_FRAMES && window.setTimeout(() => {}, 3 * BEAT));
  tap(IDBFactory.prototype, "open", linger);
  tap(Worker.prototype, "postMessage", linger);
  for (const name of ["instantiate", "instantiateStreaming"]) tap(WebAssembly, name, linger);

  const observer = new MutationObserver(() => (hasChanged = true));
  const observe = (root) => observer.observe(root, { subtree: true, childList: true, attributeFilter: ["href", "id"] });
  observe(document);
  tap(Element.prototype, "attachShadow", (root) => {
    shadowRoots.add(root);
    observe(root);
  });

  const links = () => [document, ...shadowRoots].flatMap((root) => [...root.querySelectorAll("a[href]")]);

  function hasNewLinks() {
    const before = hrefs.size;
    for (const link of links()) hrefs.add(link.getAttribute("href"));
    return hrefs.size > before;
  }

  /** The wait for idleness is for frameworks that build a page in slices before they show any of it. */
  const beat = () => new Promise((done) => setTimeout(() => requestIdleCallback(done, { timeout: PATIENCE }), BEAT));

  /** `quietFor` is the time since the page last made a request or had an answer, polls apart. */
  async function settled(quietFor) {
    let since = now() - quietFor;
    for (;;) {
      if (hasChanged && hasNewLinks()) since = now();
      hasChanged = false;
      await beat();
      const waited = now() - since;
      const isBusy = hasChanged || [...timers.values()].includes(true) || (!hrefs.size && waited < UNSEEN_WORK);
      if (!hasLoaded && document.readyState !== "complete") continue;
      if (!isBusy || (waited > PATIENCE && !hasNewLinks())) return;
      if (waited > PATIENCE) since = now();
    }
  }

  function html() {
    const root = document.documentElement;
    if (!root) return "";
    if (document.contentType !== "text/html") {
      return document.implementation.createHTMLDocument().importNode(root, true).outerHTML; // XHTML, as HTML
    }
    // Those that the HTML declares were never attached by a script.
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) shadowRoots.add(element.shadowRoot);
    return `<!DOCTYPE html>${root.getHTML({ shadowRoots: [...shadowRoots] })}`;
  }

  function finish() {
    const here = location.href.split("#")[0];
    const isRoute = (link) => /^#!?\/./.test(link.hash) && link.href === here + link.hash;
    const seen = {
      html: html().toWellFormed(),
      // A change of the query alone is a page's note of its own state.
      movedTo: location.pathname === firstPath ? "" : location.href,
      hasLinks: links().length > 0,
      problem: links().some(isRoute) ? "its #/ routes are not followed" : "",
    };
    // It stays in the tab until the next page comes, and must not disturb that.
    for (const id of timers.keys()) clearTimeout(id);
    window.setTimeout = window.setInterval = window.requestAnimationFrame = XMLHttpRequest.prototype.send = () => 0;
    window.fetch = () => new Promise(() => {});
    window.navigation?.addEventListener("navigate", (event) => event.preventDefault());
    window.stop();
    return seen;
  }

  Object.defineProperty(window, "__sitegraph", { value: Object.freeze({ settled, finish }) });
})();
