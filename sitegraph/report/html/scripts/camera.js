// What part of the dots is in view, and the mouse, touch and keys that move it.

// Pixels between neighbouring dots
const CLOSEST = 180;
const ROOMIEST_WHOLE = 36;

const DRAG = 4; // pixels that a pointer may stray and still click

class Camera {
  width = 0;
  height = 0;

  constructor(bounds, onMove) {
    Object.assign(this, { bounds, onMove });
  }

  resize(width, height) {
    if (width === this.width && height === this.height) return;
    const wasWhole = !this.width || this.scale === this.wholeScale;
    Object.assign(this, { width, height });
    this.wholeScale = this.#scaleFor(this.bounds);
    if (wasWhole) this.showAll();
    else this.onMove();
  }

  #scaleFor([left, top, right, bottom]) {
    const fitting = Math.min((this.width - 32) / (right - left), (this.height - 24) / (bottom - top));
    return Math.min(fitting, ROOMIEST_WHOLE / data.map.spacing);
  }

  show(bounds, closest = Infinity) {
    const [left, top, right, bottom] = bounds;
    this.scale = Math.max(this.wholeScale, Math.min(this.#scaleFor(bounds), closest));
    this.#centre((left + right) / 2, (top + bottom) / 2);
  }

  showAll() {
    this.show(this.bounds);
  }

  #centre(x, y) {
    const [left, top, right, bottom] = this.bounds;
    this.x = Math.min(Math.max(x, left), right);
    this.y = Math.min(Math.max(y, top), bottom);
    this.onMove();
  }

  pan(right, down) {
    this.#centre(this.x - right / this.scale, this.y - down / this.scale);
  }

  /** Zooms so that the point under (x, y) stays there. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.min(Math.max(this.scale * factor, this.wholeScale / 2), CLOSEST / data.map.spacing);
    const shift = 1 / this.scale - 1 / scale;
    this.scale = scale;
    this.#centre(this.x + (x - this.width / 2) * shift, this.y + (y - this.height / 2) * shift);
  }

  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  screenY(y) {
    return (y - this.y) * this.scale + this.height / 2;
  }
}

function steerByPointer(canvas, camera, { onClick, onHover }) {
  const pointers = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!pointers.has(pointerId)) return onHover(x, y);
    const [oldX, oldY] = pointers.get(pointerId);
    pointers.set(pointerId, [x, y]);
    travelled += Math.hypot(x - oldX, y - oldY);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (!other) return camera.pan(x - oldX, y - oldY);
    const spread = (atX, atY) => Math.max(1, Math.hypot(atX - other[0], atY - other[1]));
    camera.zoom(spread(x, y) / spread(oldX, oldY), ...other);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < DRAG) onClick(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => onHover(-Infinity, -Infinity));
  canvas.addEventListener("dblclick", (event) => camera.zoom(2, event.offsetX, event.offsetY));
  canvas.addEventListener("wheel", (event) => {
    // Until the map is clicked, the wheel scrolls past it. A trackpad's pinch comes with ctrlKey.
    if (document.activeElement !== canvas && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const turn = Math.min(Math.max(event.deltaY, -40), 40);
    camera.zoom(Math.exp(-turn / 130), event.offsetX, event.offsetY);
  });
}

function steerByKeys(canvas, camera, { onEnter }) {
  const keys = {
    ArrowLeft: () => camera.pan(50, 0),
    ArrowRight: () => camera.pan(-50, 0),
    ArrowUp: () => camera.pan(0, 50),
    ArrowDown: () => camera.pan(0, -50),
    "+": () => camera.zoom(1.5),
    "=": () => camera.zoom(1.5),
    "-": () => camera.zoom(1 / 1.5),
    0: () => camera.showAll(),
    Enter: onEnter,
  };
  canvas.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}
