// Finds pages by their words, or by any spelling of their address.

const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", "’": "'", "‘": "'" };
const ODD_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

/** Without case or accents. Other marks stay, since in scripts such as Devanagari they are the vowels. */
function unaccented(text) {
  if (!/[^ -~]/.test(text)) return text.toLowerCase();
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return bare.toLowerCase().replace(ODD_LETTER, (letter) => PLAIN_LETTERS[letter]);
}

function unescaped(text) {
  try {
    return text.includes("%") ? decodeURIComponent(text) : text;
  } catch {
    return text; // a stray % is a letter like any other
  }
}

/** A path or a URL less all that a lenient server overlooks: scheme, case, escapes, spare slashes and endings. */
function looseAddress(short) {
  const [, path, query] = short.match(/^(?:https?:\/\/)?([^?]*)\??(.*)$/s);
  const stem = path.replace(/(\/(index|default))?\.(x?html?|php|aspx?|jsp)$/i, "").replace(/\/+(?=\/|$)/g, "");
  return unaccented(unescaped(query ? `${stem}?${[...new URLSearchParams(query)].sort().join("&")}` : stem));
}

const addressBook = once(() => {
  const entries = [...paths.map((path, page) => [path, page]), ...Object.entries(data.spellings.aliases)];
  const queries = entries.filter(([short]) => short.includes("?")).map(([short]) => short.slice(short.indexOf("?")));
  return {
    byAddress: Map.groupBy(entries, ([short]) => looseAddress(short)),
    parameters: new Set(queries.flatMap((query) => [...new URLSearchParams(query).keys()])),
  };
});

/** The addresses that may be meant: a whole URL, a host and path, a path from the root or the base, or a file. */
function readingsOf(typed) {
  const { base, hosts, folder } = data.spellings;
  const home = `http://${hosts[0] ?? "localhost"}`;
  const hrefs = [typed, `/${typed}`, base + typed.replace(/^\/+/, "")];
  if (hosts.length && !typed.startsWith("/")) hrefs.unshift(`http://${typed}`);
  const inFolder = folder && `/${typed.replaceAll("\\", "/")}`.split(`/${folder}/`).slice(1).join(`/${folder}/`);
  if (inFolder) hrefs.push(base + inFolder);
  return hrefs.flatMap((href) => {
    const url = URL.parse(href, home + base);
    if (!url?.protocol.startsWith("http")) return [];
    // A parameter that no page has is one that the crawl dropped, as it does those for tracking.
    const kept = new URLSearchParams([...url.searchParams].filter(([name]) => addressBook().parameters.has(name)));
    const origin = !hosts.length || hosts.includes(url.host) ? "" : url.origin;
    return origin + url.pathname.replace(/;jsessionid=[^/;]*/i, "") + (kept.size ? `?${kept}` : "");
  });
}

/** The pages at the address that was typed. Of several, one that is spelt just so comes first. */
function pagesAt(typed) {
  for (const reading of /^[#?]/.test(typed) ? [] : readingsOf(typed)) {
    const entries = addressBook().byAddress.get(looseAddress(reading));
    const isExact = ([short]) => Number(unescaped(short) === unescaped(reading));
    if (entries) return [...new Set(entries.toSorted((a, b) => isExact(b) - isExact(a)).map(([, page]) => page))];
  }
  return [];
}

/** For each page, a line for each thing that it is called. */
const searchTexts = once(() =>
  allPages.map((page) => unaccented(`\n${nameOnMap(page)}\n${data.names[page]}\n${titles[page] ?? ""}\n`)),
);
const searchPaths = once(() => paths.map((path) => unaccented(unescaped(path))));

/** On a large site this takes a moment, which is better spent before the first letter is typed. */
const prepareSearch = () => [addressBook(), searchTexts(), searchPaths()];

/** Those of the pages that are at the address or hold every word, the likeliest first. */
function search(pages, typed) {
  const [texts, plainPaths, addressed] = [searchTexts(), searchPaths(), pagesAt(typed)];
  const words = unaccented(unescaped(typed.replace(`${data.origin}/`, "/"))).split(/\s+/);
  const phrase = words.join(" ");
  const literal = phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const startsWord = new RegExp(`(?<![\\p{L}\\p{N}])${literal}`, "u");
  const isWord = new RegExp(`${startsWord.source}(?![\\p{L}\\p{N}])`, "u");
  const isAddress = /[/.]/.test(typed);
  const fromLikeliest = [
    (page) => isAddress && page === addressed[0],
    (page) => nameOnMap(page) === typed || nameOf(page) === typed,
    (page) => texts[page].includes(`\n${phrase}\n`),
    (page) => addressed.includes(page),
    (page) => isWord.test(texts[page]),
    (page) => startsWord.test(texts[page]),
    (page) => words.every((word) => texts[page].includes(word)),
    () => true,
  ];
  const holdsWords = (page) => words.every((word) => texts[page].includes(word) || plainPaths[page].includes(word));
  const found = pages.filter((page) => addressed.includes(page) || holdsWords(page));
  const ranks = new Uint8Array(paths.length);
  for (const page of found) ranks[page] = fromLikeliest.findIndex((fits) => fits(page));
  const byWorth = (a, b) => contentFirst(a, b) || (scores[b] ?? 0) - (scores[a] ?? 0) || nearestFirst(a, b);
  return found.sort((a, b) => ranks[a] - ranks[b] || byWorth(a, b));
}
