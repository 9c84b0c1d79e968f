// Paints the overview: a circle for each folder, a dot for each page, and lines only for the selected page.

const MOST_LINES = 400; // of each direction; more would hide the map
const LARGEST_DOT = 10; // any more room is for its title
const FEW = 300; // so few dots are enlarged, lest they be lost among thousands
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

class PageMap {
  groups = [];
  isMatch = null; // for each page, while a search or a filter is on
  selection = null; // {page, path, sources, targets}
  #frame = 0;
  #colours = new Map();

  /** `root` holds a canvas and a legend. */
  constructor(root) {
    const canvas = (this.canvas = root.querySelector("canvas"));
    this.legend = root.querySelector(".legend");
    this.pen = canvas.getContext("2d");
    this.camera = new Camera(data.map.bounds, () => this.repaint());
    new ResizeObserver(() => this.fit()).observe(canvas);
    prefersDark.addEventListener("change", () => this.repaint());
  }

  /** Follows the canvas's size. False while it is hidden. */
  fit() {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth) this.camera.resize(clientWidth, clientHeight);
    return clientWidth > 0;
  }

  colourBy(colouring) {
    this.groups = COLOURINGS[colouring]().filter((group) => group.pages.length);
    const key = ({ colour, label, pages }) =>
      element("li", { style: `--key: var(${colour})` }, `${label} `, element("span", {}, digits(pages.length)));
    this.legend.replaceChildren(...this.groups.map(key));
    this.repaint();
  }

  pointOf(page) {
    return [this.camera.screenX(data.map.x[page]), this.camera.screenY(data.map.y[page])];
  }

  get radius() {
    return Math.min(Math.max(0.6, data.map.dot_radius * this.camera.scale), LARGEST_DOT);
  }

  /** The nearest page that is not faded, if any is within reach. */
  pageAt(x, y, reach = this.radius + 8) {
    let nearest = null;
    for (const page of allPages) {
      const across = this.camera.screenX(data.map.x[page]) - x;
      if (Math.abs(across) > reach || this.isMatch?.[page] === 0) continue;
      const distance = Math.hypot(across, this.camera.screenY(data.map.y[page]) - y);
      if (distance < reach) [nearest, reach] = [page, distance];
    }
    return nearest;
  }

  bringIntoView(pages) {
    const { x, y, spacing, bounds } = data.map;
    const margin = bounds[2] / 12;
    const least = (values) => pages.reduce((low, page) => Math.min(low, values[page]), Infinity) - margin;
    const most = (values) => pages.reduce((high, page) => Math.max(high, values[page]), -Infinity) + margin;
    this.camera.show([least(x), least(y), most(x), most(y)], 12 / spacing);
  }

  repaint() {
    this.#frame ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    this.#frame = 0;
    const { canvas, pen, camera } = this;
    if (!camera.width || !canvas.clientWidth) return;
    const sharpness = Math.max(devicePixelRatio, 1.5);
    [canvas.width, canvas.height] = [camera.width * sharpness, camera.height * sharpness];
    pen.scale(sharpness, sharpness);
    this.#colours.clear();
    this.#paintFolders();
    const shown = this.#paintPages();
    if (this.selection) this.#paintSelection(this.selection);
    paintLabels(this, shown);
  }

  /** A colour of theme.css. Only an element's own colour says which half of `light-dark()` is in force. */
  colour(name) {
    if (!this.#colours.has(name)) {
      this.canvas.style.color = `var(${name})`;
      this.#colours.set(name, getComputedStyle(this.canvas).color);
    }
    return this.#colours.get(name);
  }

  #paintFolders() {
    const { pen, camera } = this;
    pen.strokeStyle = this.colour("--rule");
    for (const { x, y, radius, level } of data.map.folders) {
      pen.fillStyle = this.colour(level ? "--paper" : "--wash");
      pen.beginPath();
      pen.arc(camera.screenX(x), camera.screenY(y), radius * camera.scale, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
  }

  /** Returns the pages that are in view and not faded. */
  #paintPages() {
    const { pen, isMatch } = this;
    const groups = this.groups.map((group) => {
      const inView = group.pages.filter((page) => this.isInView(page));
      if (isMatch)
        this.#dots(
          inView.filter((page) => !isMatch[page]),
          "--faded",
          this.radius,
        );
      return { ...group, shown: isMatch ? inView.filter((page) => isMatch[page]) : inView };
    });
    const all = groups.flatMap((group) => group.shown);
    pen.globalAlpha = this.selection ? 0.4 : 1;
    for (const { shown, colour, standsOut } of groups) {
      const isEnlarged = isMatch ? all.length < FEW : standsOut && shown.length < FEW;
      this.#dots(shown, colour, Math.max(this.radius, isEnlarged ? 3.5 : 0));
    }
    pen.globalAlpha = 1;
    return all;
  }

  isInView(page) {
    const { camera } = this;
    const [x, y] = [camera.screenX(data.map.x[page]), camera.screenY(data.map.y[page])];
    return x > -LARGEST_DOT && y > -LARGEST_DOT && x < camera.width + LARGEST_DOT && y < camera.height + LARGEST_DOT;
  }

  #dots(pages, colour, radius) {
    const { pen, camera } = this;
    pen.fillStyle = this.colour(colour);
    for (const page of pages) {
      const [x, y] = [camera.screenX(data.map.x[page]), camera.screenY(data.map.y[page])];
      if (radius < 1.6) {
        // At this size a square looks round, and it is several times quicker.
        pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      } else {
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  #paintSelection({ page, path, sources, targets }) {
    const { pen } = this;
    for (const [pages, colour] of [
      [sources, "--link-in"],
      [targets, "--link-out"],
    ]) {
      const stride = Math.ceil(pages.length / MOST_LINES);
      pen.globalAlpha = pages.length > 40 ? 0.16 : 0.5;
      pages.forEach((other, at) => at % stride || this.#line([page, other], colour, 1));
      pen.globalAlpha = 1;
      this.#dots(pages, colour, Math.max(this.radius * 0.7, pages.length < FEW ? 2.2 : 0));
    }
    const radius = Math.max(this.radius, 4);
    this.#line(path, "--paper", 5.5);
    this.#line(path, "--ink", 2.5);
    this.#dots(path, "--ink", radius);
    this.#dots([page], "--ink", radius + 5);
    this.#dots([page], "--paper", radius + 3);
    this.#dots([page], "--ink", radius);
  }

  #line(pages, colour, lineWidth) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: this.colour(colour), lineWidth, lineJoin: "round" });
    pen.beginPath();
    for (const page of pages) pen.lineTo(...this.pointOf(page));
    pen.stroke();
  }
}
