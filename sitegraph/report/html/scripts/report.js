// Brings the report to life: its tables, the cut, the theme switch, and what changes for paper.

const thumbnail = new PageMap(document.querySelector(".thumbnail"));
thumbnail.colourBy("depth");
place.watch(CUT_KEYS, () => {
  thumbnail.isMatch = cut.isIn;
  thumbnail.repaint();
});

const tables = Array.from(document.querySelectorAll("[data-table]"), (root) => {
  const name = root.dataset.table;
  return new Table(root, name, listNamed(name));
});
document.querySelector("nav").append(cutMenu() ?? "");

document.querySelector(".theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
  dataset.theme = isDark ? "light" : "dark";
  explorer.map.repaint();
  thumbnail.repaint();
});

// After Reload, a browser looks for the reader's place before the tables have their rows, and misses it.
try {
  const [address, top] = JSON.parse(sessionStorage.sitegraphScroll ?? "[]");
  if (address === location.href && history.state?.isVisited) scrollTo(0, top);
  addEventListener("pagehide", () => (sessionStorage.sitegraphScroll = JSON.stringify([location.href, scrollY])));
} catch {
  // Where storage is forbidden, its guess stands.
}

for (const control of document.querySelectorAll(".print")) control.addEventListener("click", () => print());
addEventListener("beforeprint", () => {
  for (const table of [...tables, detail.table]) table.showForPaper();
});
addEventListener("afterprint", () => {
  for (const table of [...tables, detail.table]) table.showPage();
});
