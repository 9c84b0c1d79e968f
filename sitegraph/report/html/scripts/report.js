// Brings the report to life: its tables, the theme switch, and what changes for paper.

const thumbnail = new PageMap(document.querySelector(".thumbnail"));
thumbnail.colourBy("depth");

const tables = Array.from(document.querySelectorAll("[data-table]"), (root) => {
  const name = root.dataset.table;
  return new Table(root, data.tables[name], cellRenderer(name));
});

document.querySelector(".theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark.matches;
  dataset.theme = isDark ? "light" : "dark";
  explorer.map.repaint();
  thumbnail.repaint();
});

function openCheck(hash) {
  document.getElementById(hash.slice(1))?.setAttribute("open", "");
}
for (const link of document.querySelectorAll("a[href^='#check-']")) {
  link.addEventListener("click", () => openCheck(link.hash));
}

document.querySelector(".print").addEventListener("click", () => print());
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details.check:not([open])")];
  for (const check of closed) check.open = true;
  for (const table of tables) table.render(Number(table.root.dataset.rowsOnPaper));
  document.documentElement.classList.add("on-paper");
  explorer.map.paint();
});
addEventListener("afterprint", () => {
  for (const check of closed) check.open = false;
  for (const table of tables) table.render();
  document.documentElement.classList.remove("on-paper");
  explorer.map.repaint();
});
