// Runs before a page's own scripts, to tell when its links have settled and what it has become.
(() => {
  if (window !== top || !location.protocol.startsWith("http")) return;

  const BEAT = 20; // ms without a change that count as quiet
  const LONGEST_TIMER = 2000; // a longer one is for a visitor who has already seen the page
  const LONGEST_SPLASH = 5000; // the same, while the page has no link
  const SLACK = 500; // beyond those, from the last new link or answer, for pages that never keep still
  const LONGEST_REDIRECT = 1000; // as for a <meta> refresh
  const UNSEEN_WORK = 400; // for workers, databases and WebAssembly, whose progress cannot be watched
  const MOST_FRAMES = 30; // a page that asks for more is an animation

  const { setTimeout, clearTimeout, requestIdleCallback, Promise } = window;
  const now = performance.now.bind(performance);
  const firstPath = location.pathname;
  const timers = new Map(); // id -> its delay, and when it is due
  const shadowRoots = new Set();
  const hrefs = new Set();
  let hasChanged = true;
  let hasLoaded = false; // not `readyState`, which a late document.write() sets back for good
  let frames = 0;
  let leftLate = false;
  let problem = "";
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
  // In a sandbox, setting it would throw and end the script.
  Object.defineProperty(Document.prototype, "domain", { set() {} });

  // A form is not submitted and the page is not loaded again, so what comes after those is not seen.
  const submitted = () => (problem = "it submits a form, which was not sent");
  for (const name of ["submit", "requestSubmit"]) tap(HTMLFormElement.prototype, name, submitted);
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.destination.sameDocument) return;
    leftLate = [...timers.values()].some(({ delay, due }) => delay > LONGEST_REDIRECT && due <= now());
    const url = event.destination.url.split("#")[0];
    if (url === location.href.split("#")[0]) problem = "it reloads itself";
    else if (url.startsWith("http")) return;
    event.preventDefault();
  });

  tap(window, "setTimeout", (id, _, delay) => {
    timers.set(id, { delay: +delay || 0, due: now() + +delay - 1 });
    setTimeout(() => timers.delete(id), delay); // timers of one delay fire in order
  });
  tap(window, "setInterval", (id, _, delay) => timers.set(id, { delay: +delay || 0 }));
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
  const beat = () => new Promise((done) => setTimeout(() => requestIdleCallback(done, { timeout: LONGEST_TIMER }), BEAT));

  /** `quietFor` is the time since the page last made a request or had an answer, polls apart. */
  async function settled(quietFor) {
    let since = now() - quietFor;
    for (;;) {
      if (hasChanged && hasNewLinks()) since = now();
      hasChanged = false;
      await beat();
      const waited = now() - since;
      const longest = hrefs.size ? LONGEST_TIMER : LONGEST_SPLASH;
      const hasTimer = [...timers.values()].some(({ delay }) => delay <= longest);
      const isBusy = hasChanged || hasTimer || (!hrefs.size && waited < UNSEEN_WORK);
      if (!hasLoaded && document.readyState !== "complete") continue;
      if (!isBusy) return;
      if (waited <= longest + SLACK) continue;
      if (!hasNewLinks()) return;
      since = now();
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
    const isRoute = ({ hash, href }) =>
      /^#!?\/./.test(hash) && href === here + hash && !document.getElementById(hash.slice(1));
    const hasLinks = links().length > 0;
    const seen = {
      html: html().toWellFormed(),
      // A change of the query alone is a page's note of its own state.
      movedTo: location.pathname === firstPath ? "" : location.href,
      hasLinks,
      leftLate,
      problem: links().some(isRoute) ? "its #/ routes are not followed" : hasLinks ? "" : problem,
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
