// The map: a dot for every word, and as many labels as fit, commonest first.

const COLOURS = ["#2b8fd0", "#e0702a", "#12a57c", "#cc79a7", "#c99400", "#8a7be0", "#888888"];
const SQUARE_PIXELS = 90, MOST_ZOOM = 128, STEP_PIXELS = 36, TAP_PIXELS = 6;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5 };

const isMapped = (term) => !Number.isNaN(term.x);
const clamped = (value, least, most) => Math.min(Math.max(value, least), most);

class WordMap {
  // Each word has `text`, `colour`, and `x` and `y` from 0 to 1. The view is centred on `x` and `y`.
  constructor(canvas, words, { onChoose, onAim }) {
    Object.assign(this, { canvas, words, onChoose, onAim, marked: [], labels: [], x: 0.5, y: 0.5, zoom: 1 });
    this.pointers = new Map();
    this.measure();
    new ResizeObserver(() => { this.measure(); this.redraw(); }).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("wheel", (event) => this.roll(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.steer(event));
    for (const change of ["focus", "blur"]) canvas.addEventListener(change, () => this.redraw());
  }

  measure() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  get scale() {
    return 0.92 * Math.min(this.width, this.height) * this.zoom;
  }

  place(word) {
    return [this.width / 2 + (word.x - this.x) * this.scale, this.height / 2 + (word.y - this.y) * this.scale];
  }

  // The first of the marked words is the chosen one.
  show(marked, zoom) {
    Object.assign(this, { marked, zoom, x: marked[0]?.x ?? 0.5, y: marked[0]?.y ?? 0.5 });
    this.redraw();
  }

  moveBy(right, down) {
    this.x = clamped(this.x - right / this.scale, 0, 1);
    this.y = clamped(this.y - down / this.scale, 0, 1);
    this.redraw();
  }

  // What lies at `x` and `y` stays there, unless the whole map is shown again.
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const zoom = clamped(this.zoom * factor, 1, MOST_ZOOM), drift = 1 - zoom / this.zoom;
    this.zoom = zoom;
    if (zoom === 1) this.x = this.y = 0.5;
    this.moveBy(...[x - this.width / 2, y - this.height / 2].map((own) => (zoom > 1 ? own * drift : 0)));
  }

  press(event) {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.travelled = this.pointers.size ? Infinity : 0;
    this.pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  }

  drag({ pointerId, offsetX: x, offsetY: y }) {
    if (!this.pointers.has(pointerId)) return;
    const [oldX, oldY] = this.pointers.get(pointerId);
    const [, other] = [...this.pointers].find(([id]) => id !== pointerId) ?? [];
    this.pointers.set(pointerId, [x, y]);
    this.travelled += Math.hypot(x - oldX, y - oldY);
    if (other) {
      const reach = (fromX, fromY) => Math.hypot(fromX - other[0], fromY - other[1]) || 1;
      this.zoomBy(reach(x, y) / reach(oldX, oldY), ...other);
    } else {
      this.moveBy(x - oldX, y - oldY);
    }
  }

  release({ pointerId, offsetX: x, offsetY: y }) {
    if (!this.pointers.delete(pointerId) || this.travelled > TAP_PIXELS) return;
    const labelled = this.labels.find((box) => box.x <= x && x <= box.x + box.width && Math.abs(box.y - y) < 9);
    this.onChoose(labelled?.word ?? this.nearest(x, y));
  }

  roll(event) {
    event.preventDefault();
    // A trackpad's pinch comes as small steps with Ctrl, and some mice count in lines.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    this.zoomBy(2 ** clamped(-pixels / 250, -1, 1), event.offsetX, event.offsetY);
  }

  steer(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.moveBy(...ARROWS[event.key].map((sign) => sign * STEP_PIXELS));
    else if (event.key in ZOOM_KEYS) this.zoomBy(ZOOM_KEYS[event.key]);
    else if (event.key === "Enter" || event.key === " ") this.onChoose(this.aimedAt());
    else return;
    event.preventDefault();
  }

  nearest(x, y) {
    const aimX = this.x + (x - this.width / 2) / this.scale, aimY = this.y + (y - this.height / 2) / this.scale;
    const distance = (word) => (word.x - aimX) ** 2 + (word.y - aimY) ** 2;
    return this.words.reduce((best, word) => (distance(word) < distance(best) ? word : best), this.marked[0] ?? this.words[0]);
  }

  aimedAt() {
    return this.nearest(this.width / 2, this.height / 2);
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => { this.frame = null; this.draw(); });
  }

  draw() {
    const pen = this.canvas.getContext("2d"), { color, backgroundColor } = getComputedStyle(document.body);
    Object.assign(this.canvas, { width: this.width * devicePixelRatio, height: this.height * devicePixelRatio });
    Object.assign(this, { labels: [], ink: color, paper: backgroundColor });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [across, down] = [this.width, this.height].map((own) => own / 2 / this.scale);
    const inView = (word) => Math.abs(word.x - this.x) <= across && Math.abs(word.y - this.y) <= down;
    const visible = this.words.filter(inView), dot = visible.length > 3000 ? 1.5 : 3;
    // The commonest words all lie together, so each square of a grid gets only two labels.
    const squares = new Map(), named = [], side = 2 ** Math.ceil(Math.log2(SQUARE_PIXELS / this.scale) - 0.5);
    pen.globalAlpha = 0.35;
    for (const word of visible) {
      const [x, y] = this.place(word), square = Math.floor(word.x / side) * 1e5 + Math.floor(word.y / side);
      pen.fillStyle = word.colour;
      pen.fillRect(x - dot / 2, y - dot / 2, dot, dot);
      squares.set(square, (squares.get(square) ?? 0) + 1);
      if (squares.get(square) <= 2) named.push(word);
    }
    pen.globalAlpha = 1;
    const aimed = this.canvas.matches(":focus-visible") ? this.aimedAt() : undefined;
    const marked = new Set([aimed, ...this.marked].filter((own) => own && inView(own)));
    for (const word of marked) this.ring(pen, word, word === (aimed ?? this.marked[0]) ? 6 : 3.5);
    for (const word of marked) this.label(pen, word, true);
    for (const word of named) if (!marked.has(word)) this.label(pen, word, false);
    if (aimed) this.sight(pen);
    this.onAim(aimed);
  }

  ring(pen, word, radius) {
    pen.beginPath();
    pen.arc(...this.place(word), radius, 0, 2 * Math.PI);
    pen.fillStyle = word.colour;
    pen.fill();
  }

  sight(pen) {
    pen.fillStyle = this.ink;
    pen.fillRect(this.width / 2 - 10, this.height / 2 - 0.5, 20, 1);
    pen.fillRect(this.width / 2 - 0.5, this.height / 2 - 10, 1, 20);
  }

  label(pen, word, isMarked) {
    pen.font = isMarked ? "600 15px system-ui, sans-serif" : "12px system-ui, sans-serif";
    const [x, y] = this.place(word), width = pen.measureText(word.text).width;
    const rows = isMarked ? [0, -18, 18, -36, 36] : [0];
    const boxes = rows.flatMap((up) => [x + 8, x - 8 - width].map((left) => ({ x: left, y: y + up, width, word })));
    const collide = (a, b) => a.x < b.x + b.width + 6 && b.x < a.x + a.width + 6 && Math.abs(a.y - b.y) < 17;
    const fits = (box) => box.x > 0 && box.x + width < this.width && box.y > 8 && box.y < this.height - 8;
    const box = boxes.find((own) => fits(own) && !this.labels.some((other) => collide(own, other)));
    if (!box) return;
    this.labels.push(box);
    Object.assign(pen, { textBaseline: "middle", lineJoin: "round", lineWidth: 4, strokeStyle: this.paper });
    pen.fillStyle = isMarked ? this.ink : word.colour;
    pen.strokeText(word.text, box.x, box.y);
    pen.fillText(word.text, box.x, box.y);
  }
}
