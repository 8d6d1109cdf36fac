// The map: a dot for every word, and as many labels as fit, commonest first.

const COLOURS = ["#2b8fd0", "#e0702a", "#12a57c", "#cc79a7", "#c99400", "#8a7be0", "#888888"];
const MAX_ZOOM = 128;
// The commonest words all lie together, so each square of a grid gets only a few labels.
const SQUARE_PIXELS = 90;
const LABELS_PER_SQUARE = 2;
const LINE_PIXELS = 18;
// A press that strays no farther than this is a tap, and moves nothing.
const TAP_PIXELS = { mouse: 4, pen: 8, touch: 12 };
// A tap this near to a label means its word, even if an unlabelled dot is nearer.
const LABEL_REACH_PIXELS = 10;
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 30;
const ARROW_PIXELS = 36;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5 };

const isMapped = (term) => !Number.isNaN(term.x);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const distance = ([x1, y1], [x2, y2]) => Math.hypot(x1 - x2, y1 - y2);
const minimumBy = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);

const overlap = (a, b) => a.left < b.right + 6 && b.left < a.right + 6 && a.top < b.bottom && b.top < a.bottom;
const distanceToBox = ([x, y], box) => distance([x, y], [clamp(x, box.left, box.right), clamp(y, box.top, box.bottom)]);

class WordMap {
  // Each word has `text`, `colour`, and `x` and `y` from 0 to 1. The view is centred on `x` and `y`.
  // `controls` is an element that covers a corner of the canvas.
  constructor(canvas, controls, words, { onChoose, onAim }) {
    Object.assign(this, { canvas, controls, words, onChoose, onAim });
    Object.assign(this, { marked: [], labels: [], pointers: new Map(), x: 0.5, y: 0.5, zoom: 1 });
    this.measure();
    new ResizeObserver(() => { this.measure(); this.redraw(); }).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    // Choosing moves the page. On pointerup, a finger's click would follow and land on something else.
    canvas.addEventListener("click", (event) => this.click(event));
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.key(event));
    for (const end of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(end, (event) => this.pointers.delete(event.pointerId));
    }
    for (const change of ["focus", "blur"]) canvas.addEventListener(change, () => this.redraw());
    for (const type of ["mousedown", "click"]) {
      addEventListener(type, (event) => this.dropSecondClick(event), { capture: true });
    }
  }

  measure() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  get scale() {
    return 0.92 * Math.min(this.width, this.height) * this.zoom;
  }

  get centre() {
    return [this.width / 2, this.height / 2];
  }

  pixelOf(word) {
    return [this.width / 2 + (word.x - this.x) * this.scale, this.height / 2 + (word.y - this.y) * this.scale];
  }

  // The first of the marked words is the chosen one.
  show(marked, zoom) {
    Object.assign(this, { marked, zoom, x: marked[0]?.x ?? 0.5, y: marked[0]?.y ?? 0.5 });
    this.redraw();
  }

  moveBy(right, down) {
    this.x = clamp(this.x - right / this.scale, 0, 1);
    this.y = clamp(this.y - down / this.scale, 0, 1);
    this.redraw();
  }

  // What lies at this pixel stays there, unless the whole map is shown again.
  zoomBy(factor, [x, y] = this.centre) {
    const zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    const drift = zoom > 1 ? 1 - zoom / this.zoom : 0;
    this.zoom = zoom;
    if (zoom === 1) this.x = this.y = 0.5;
    this.moveBy((x - this.width / 2) * drift, (y - this.height / 2) * drift);
  }

  press(event) {
    if (event.button) return;
    const pixel = [event.offsetX, event.offsetY];
    this.canvas.setPointerCapture(event.pointerId);
    this.tap = this.pointers.size ? null : pixel;
    this.pointers.set(event.pointerId, pixel);
  }

  drag({ pointerId, pointerType, offsetX, offsetY }) {
    const from = this.pointers.get(pointerId);
    const to = [offsetX, offsetY];
    if (!from || (this.tap && distance(this.tap, to) <= TAP_PIXELS[pointerType])) return;
    const [, otherFinger] = [...this.pointers].find(([id]) => id !== pointerId) ?? [];
    this.tap = null;
    this.pointers.set(pointerId, to);
    if (otherFinger) this.zoomBy((distance(to, otherFinger) || 1) / (distance(from, otherFinger) || 1), otherFinger);
    else this.moveBy(to[0] - from[0], to[1] - from[1]);
  }

  click(event) {
    if (!this.tap) return;
    this.choosingClick = event;
    this.onChoose(this.wordAt(this.tap));
  }

  // After the first click of a double click, another word or a link lies under the pointer.
  dropSecondClick(event) {
    const first = this.choosingClick;
    if (!first) return;
    const isSoon = event.detail > 1 || event.timeStamp - first.timeStamp < DOUBLE_CLICK_MS;
    if (isSoon && distance([first.clientX, first.clientY], [event.clientX, event.clientY]) < DOUBLE_CLICK_PIXELS) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      this.choosingClick = null;
    }
  }

  wheel(event) {
    event.preventDefault();
    // Some mice count in lines, and a trackpad's pinch comes as small steps with Ctrl.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    this.zoomBy(2 ** clamp(-pixels / 250, -1, 1), [event.offsetX, event.offsetY]);
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.moveBy(...ARROWS[event.key].map((sign) => sign * ARROW_PIXELS));
    else if (event.key in ZOOM_KEYS) this.zoomBy(ZOOM_KEYS[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.onChoose(this.nearestWord(this.centre));
    else return;
    event.preventDefault();
  }

  wordAt(pixel) {
    const reach = (label) => Math.min(distanceToBox(pixel, label), distance(pixel, this.pixelOf(label.word)));
    const label = minimumBy(this.labels, reach);
    return label && reach(label) <= LABEL_REACH_PIXELS ? label.word : this.nearestWord(pixel);
  }

  nearestWord(pixel) {
    return minimumBy([...this.marked, ...this.words], (word) => distance(pixel, this.pixelOf(word)));
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => { this.frame = null; this.draw(); });
  }

  draw() {
    const { color, backgroundColor } = getComputedStyle(document.body);
    Object.assign(this, { labels: [], ink: color, paper: backgroundColor, pen: this.canvas.getContext("2d") });
    const { offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight } = this.controls;
    this.covered = { left, top, right: left + offsetWidth, bottom: top + offsetHeight + LABEL_REACH_PIXELS };
    Object.assign(this.canvas, { width: this.width * devicePixelRatio, height: this.height * devicePixelRatio });
    this.pen.scale(devicePixelRatio, devicePixelRatio);

    const [across, down] = this.centre.map((pixels) => pixels / this.scale);
    const inView = (word) => Math.abs(word.x - this.x) <= across && Math.abs(word.y - this.y) <= down;
    const visible = this.words.filter(inView);
    const aimed = this.canvas.matches(":focus-visible") ? this.nearestWord(this.centre) : undefined;
    const marked = new Set([aimed, ...this.marked].filter((word) => word && inView(word)));
    this.drawDots(visible);
    for (const word of marked) this.drawDisc(word, word === (aimed ?? this.marked[0]) ? 6 : 3.5);
    for (const word of marked) this.drawLabel(word, true);
    for (const word of this.spreadOut(visible)) if (!marked.has(word)) this.drawLabel(word, false);
    if (aimed) this.drawCrosshair();
    this.onAim(aimed);
  }

  spreadOut(words) {
    const side = 2 ** Math.round(Math.log2(SQUARE_PIXELS / this.scale));
    const counts = new Map();
    return words.filter((word) => {
      const square = Math.floor(word.x / side) * 1e5 + Math.floor(word.y / side);
      counts.set(square, (counts.get(square) ?? 0) + 1);
      return counts.get(square) <= LABELS_PER_SQUARE;
    });
  }

  drawDots(words) {
    const size = words.length > 3000 ? 1.5 : 3;
    this.pen.globalAlpha = 0.35;
    for (const word of words) {
      const [x, y] = this.pixelOf(word);
      this.pen.fillStyle = word.colour;
      this.pen.fillRect(x - size / 2, y - size / 2, size, size);
    }
    this.pen.globalAlpha = 1;
  }

  drawDisc(word, radius) {
    this.pen.beginPath();
    this.pen.arc(...this.pixelOf(word), radius, 0, 2 * Math.PI);
    this.pen.fillStyle = word.colour;
    this.pen.fill();
  }

  drawCrosshair() {
    const [x, y] = this.centre;
    this.pen.fillStyle = this.ink;
    this.pen.fillRect(x - 10, y - 0.5, 20, 1);
    this.pen.fillRect(x - 0.5, y - 10, 1, 20);
  }

  // A label goes to the right or left of its dot. A marked word's may also go a line or two away.
  drawLabel(word, isMarked) {
    const { pen } = this;
    pen.font = isMarked ? "600 15px system-ui, sans-serif" : "12px system-ui, sans-serif";
    const [x, y] = this.pixelOf(word);
    const { width } = pen.measureText(word.text);
    const tops = (isMarked ? [0, -1, 1, -2, 2] : [0]).map((line) => y + (line - 0.5) * LINE_PIXELS);
    const boxAt = (left, top) => ({ word, left, top, right: left + width, bottom: top + LINE_PIXELS });
    const fits = (box) => box.left > 0 && box.right < this.width && box.top > 0 && box.bottom < this.height;
    const isFree = (box) => !overlap(box, this.covered) && !this.labels.some((label) => overlap(box, label));
    const box = tops.flatMap((top) => [boxAt(x + 8, top), boxAt(x - 8 - width, top)]).filter(fits).find(isFree);
    if (!box) return;
    this.labels.push(box);
    Object.assign(pen, { textBaseline: "middle", lineJoin: "round", lineWidth: 4, strokeStyle: this.paper });
    pen.fillStyle = isMarked ? this.ink : word.colour;
    pen.strokeText(word.text, box.left, box.top + LINE_PIXELS / 2);
    pen.fillText(word.text, box.left, box.top + LINE_PIXELS / 2);
  }
}
