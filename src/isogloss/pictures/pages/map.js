// The map: a dot for every word, and as many labels as fit, commonest first.

const COLOURS = ["#2b8fd0", "#e0702a", "#12a57c", "#cc79a7", "#c99400", "#8a7be0", "#888888"];
const SQUARE_PIXELS = 90, MOST_ZOOM = 64;

class WordMap {
  // Each word has `text`, `colour`, and `x` and `y` from 0 to 1.
  constructor(canvas, words, onChoose) {
    Object.assign(this, { canvas, words, marked: [], x: 0.5, y: 0.5, zoom: 1 });
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.addEventListener("click", (event) => onChoose(this.nearest(event.offsetX, event.offsetY)));
    canvas.addEventListener("keydown", (event) => this.steer(event));
  }

  // The first of the marked words is the chosen one.
  show(marked, zoom) {
    Object.assign(this, { marked, x: marked[0].x, y: marked[0].y });
    this.zoomTo(zoom);
  }

  zoomTo(zoom) {
    this.zoom = Math.min(Math.max(zoom, 1), MOST_ZOOM);
    this.draw();
  }

  steer(event) {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
    if (!(move || factor) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const step = (from, sign) => Math.min(Math.max(from + (0.2 * sign) / this.zoom, 0), 1);
    if (move) [this.x, this.y] = [step(this.x, move[0]), step(this.y, move[1])];
    this.zoomTo(this.zoom * (factor ?? 1));
  }

  place(word) {
    const size = this.canvas.clientWidth, scale = 0.92 * size * this.zoom;
    const [x, y] = this.zoom > 1 ? [this.x, this.y] : [0.5, 0.5];
    return [size / 2 + (word.x - x) * scale, size / 2 + (word.y - y) * scale];
  }

  nearest(x, y) {
    const distance = (word) => Math.hypot(this.place(word)[0] - x, this.place(word)[1] - y);
    const labelled = this.labels.find((box) => box.x <= x && x <= box.x + box.width && Math.abs(box.y - y) < 8);
    return labelled?.word ?? this.words.reduce((best, word) => (distance(word) < distance(best) ? word : best));
  }

  draw() {
    const size = this.canvas.clientWidth, pen = this.canvas.getContext("2d");
    this.canvas.width = this.canvas.height = size * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const inView = (word) => this.place(word).every((at) => at >= 0 && at <= size);
    const visible = this.words.filter(inView), dot = visible.length > 3000 ? 1.5 : 3;
    pen.globalAlpha = 0.35;
    for (const word of visible) {
      pen.fillStyle = word.colour;
      pen.fillRect(...this.place(word).map((at) => at - dot / 2), dot, dot);
    }
    pen.globalAlpha = 1;
    this.labels = [];
    for (const word of this.marked) this.ring(pen, word);
    for (const word of this.marked.filter(inView)) this.label(pen, word, true);
    // The commonest words all lie together, so each square of a grid gets only two labels.
    const squares = new Map();
    for (const word of visible) {
      const square = this.place(word).map((at) => Math.floor(at / SQUARE_PIXELS)).join();
      const tried = squares.get(square) ?? 0;
      squares.set(square, tried + 1);
      if (tried < 2 && !this.marked.includes(word)) this.label(pen, word, false);
    }
  }

  ring(pen, word) {
    pen.beginPath();
    pen.arc(...this.place(word), word === this.marked[0] ? 6 : 3.5, 0, 2 * Math.PI);
    pen.fillStyle = word.colour;
    pen.fill();
  }

  label(pen, word, isMarked) {
    const { color: ink, backgroundColor: paper } = getComputedStyle(document.body);
    pen.font = isMarked ? "600 15px system-ui, sans-serif" : "12px system-ui, sans-serif";
    const [x, y] = this.place(word), width = pen.measureText(word.text).width;
    const rows = isMarked ? [0, -18, 18, -36, 36] : [0];
    const boxes = rows.flatMap((up) => [x + 8, x - 8 - width].map((left) => ({ x: left, y: y + up, width, word })));
    const collide = (a, b) => a.x < b.x + b.width + 6 && b.x < a.x + a.width + 6 && Math.abs(a.y - b.y) < 17;
    const fits = (box) => box.x > 0 && box.x + width < this.canvas.clientWidth;
    const box = boxes.find((own) => fits(own) && !this.labels.some((other) => collide(own, other)));
    if (!box) return;
    this.labels.push(box);
    Object.assign(pen, { textBaseline: "middle", lineJoin: "round", lineWidth: 4, strokeStyle: paper });
    pen.fillStyle = isMarked ? ink : word.colour;
    pen.strokeText(word.text, box.x, box.y);
    pen.fillText(word.text, box.x, box.y);
  }
}
