// Builds elements. A site's words only ever become text nodes or attribute values, never markup.

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

const button = (attributes, ...children) => element("button", { type: "button", ...attributes }, ...children);
const digits = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3, // for a user's column of small numbers
  roundingPriority: "morePrecision",
}).format;
const count = (number, noun) => `${digits(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A path or a URL, as a link if a browser can follow it. */
function address(short) {
  const href = short.startsWith("/") ? data.origin + short : short;
  return data.origin && /^https?:\/\//.test(href)
    ? element("a", { class: "url", href, target: "_blank", rel: "noreferrer" }, short)
    : element("span", { class: "url" }, short);
}

/** A function whose work is put off until it is first called. */
function once(compute) {
  let value;
  return () => (value ??= compute());
}
