// The words among the dots. The weightiest are placed first, and one that would overlap another is left out.

const ALWAYS_NAMED = 6;
const SMALLEST_TYPE = 10.5;
const foldersByWeight = data.map.folders.toSorted(
  (a, b) => a.level - b.level || a.is_leftovers - b.is_leftovers || b.radius - a.radius,
);

function paintLabels(map, shownPages) {
  const { pen, camera } = map;
  const family = getComputedStyle(map.canvas).fontFamily;
  const taken = [];
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
  pen.strokeStyle = map.colour("--paper");

  function label(text, x, y, size, weight, colour) {
    if (x < 0 || x > camera.width || y < 0 || y > camera.height) return;
    pen.font = `${weight} ${size}px ${family}`;
    const half = pen.measureText(text).width / 2 + 4;
    x = Math.min(Math.max(x, half), camera.width - half);
    if (taken.some(([atX, atY, other]) => Math.abs(atX - x) < half + other && Math.abs(atY - y) < size + 1)) return;
    taken.push([x, y, half]);
    pen.fillStyle = map.colour(colour);
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }

  function labelPage(page, weight, longest = 30) {
    const [x, y] = map.pointOf(page);
    label(clipped(nameOf(page), longest), x, y + Math.max(map.radius, 5) + 11, 12, weight, "--ink");
  }

  if (map.selection) {
    for (const page of [map.selection.page, ...map.selection.path.slice(0, 12)]) labelPage(page, 700);
  }
  for (const [rank, { x, y, radius, level, name, caption, font_size }] of foldersByWeight.entries()) {
    const [fitting, largest] = [font_size * camera.scale, level ? 12 : 15];
    const size = Math.min(Math.max(fitting, SMALLEST_TYPE), largest);
    const text = fitting > 2 * largest ? name : caption;
    // Type that outgrows its room covers dots, which only the largest folders are worth.
    if (!text || (fitting < (level ? 0.75 : 0.55) * SMALLEST_TYPE && (level || rank >= ALWAYS_NAMED))) continue;
    const above = camera.screenY(y - radius) - 0.65 * size;
    label(text, camera.screenX(x), above, size, level ? 400 : 700, level ? "--muted" : "--ink");
  }
  const isSparse = map.isMatch && !map.selection && shownPages.length < 12;
  const letters = isSparse ? 30 : Math.floor((data.map.spacing * camera.scale) / 6);
  if (letters >= 10) for (const page of shownPages) labelPage(page, 400, letters);
}
