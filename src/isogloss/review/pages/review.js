// The commands, and the keys and buttons that give them.

const PAGE_ROWS = 20;
const DONE = { accept: "Accepted", reject: "Rejected", edit: "Edited", merge: "Merged", split: "Split", move: "Moved" };

const data = await unpack(byId("data").textContent);
const firstRows = data.rows.map(({ unit, ...row }) => {
  for (const side of SIDES) row[side].units = [unit];
  return row;
});
const work = new ActionHistory(firstRows, byId("data").dataset.key, { onOtherTab: followOtherTab });
const grid = new Grid(work, data.langs);
const editor = new Editor({ onClose: (action) => (action ? act(action) : go(grid.at)) });

const count = (number) => number.toLocaleString("en");
const say = (text) => (byId("status").textContent = text);

function go(at, side = grid.side) {
  grid.show(at, side);
  const left = work.rows.filter(isOpen).length;
  byId("progress").textContent = `${count(left)} to review · row ${count(grid.at + 1)} of ${count(work.rows.length)}`;
  // A screen reader would repeat it each time that it is written.
  if (byId("warning").textContent !== work.fault) byId("warning").textContent = work.fault;
}

function followOtherTab() {
  grid.held = null;
  if (editor.isOpen) editor.close();
  go(grid.at);
  say("The work was changed in another tab.");
}

function act(details) {
  const action = { at: grid.at, side: grid.side, ...details };
  const size = work.rows.length;
  work.apply(action);
  grid.held = null;
  go(action.from < action.at ? action.at - (size - work.rows.length) : action.at);
  say(`${DONE[action.name]} row ${count(grid.at + 1)}.`);
}

// Goes to the nearest open row in a direction, and on from the other end.
function step(direction) {
  const { rows } = work;
  for (let distance = 1; distance <= rows.length; distance++) {
    const at = (grid.at + direction * distance + rows.length) % rows.length;
    if (!isOpen(rows[at])) continue;
    go(at);
    return grid.scroll("center");
  }
  say("Nothing is left to review. Save your work as TMX or XLIFF.");
}

function judge(name) {
  act({ name });
  step(1);
}

function merge(at) {
  const [upper, lower] = [work.rows[at], work.rows[at + 1]];
  if (!upper || upper.document !== lower?.document) throw new Refusal("This document has no row there to merge with.");
  act({ name: "merge", at });
}

// Puts the cursor on the other side if its own is empty.
function chooseText() {
  if (isBlank(grid.row[grid.side].parts))
    go(
      grid.at,
      SIDES.find((side) => side !== grid.side),
    );
}

function move() {
  const { held } = grid;
  if (held && held.at !== grid.at) {
    grid.side = held.side;
    return act({ name: "move", from: held.at });
  }
  chooseText();
  grid.held = held ? null : { at: grid.at, side: grid.side };
  go(grid.at);
  say(held ? "" : "Choose the row where this belongs, and press Move again.");
}

function revisit(action, what) {
  grid.held = null;
  go(action.at, action.side);
  say(`${what}: ${action.name}.`);
}

function save(format, ending) {
  const losses = new Losses(data.losses);
  const units = chooseUnits(work.rows, format, data.isMemory, losses);
  if (!units.length) throw new Refusal("There is no pair to save.");
  const file = new Blob([writeMemory(units, format, data, losses)], { type: "application/octet-stream" });
  const download = `${data.name}.${ending}`;
  element("a", { href: URL.createObjectURL(file), download }).click();
  const lost = [...losses].map(([what, number]) => `${what}: ${count(number)}`).join("; ");
  say(`Units saved in ${download}: ${count(units.length)}.${lost && ` Not saved: ${lost}.`}`);
}

const COMMANDS = {
  next: () => step(1),
  previous: () => step(-1),
  accept: () => judge("accept"),
  reject: () => judge("reject"),
  edit: () => editor.open(grid.cell, grid.row, grid.side, { isSplitting: false }),
  split() {
    chooseText();
    editor.open(grid.cell, grid.row, grid.side, { isSplitting: true });
  },
  mergeUp: () => merge(grid.at - 1),
  mergeDown: () => merge(grid.at),
  move,
  undo: () => revisit(work.undo(), "Undone"),
  redo: () => revisit(work.redo(), "Redone"),
  saveTmx: () => save("tmx", "tmx"),
  saveXliff: () => save("xliff", "xlf"),
};

// These work while a cell has the focus. The buttons name their own keys, which work anywhere outside the editor.
const GRID_KEYS = {
  ArrowUp: () => go(grid.at - 1),
  ArrowDown: () => go(grid.at + 1),
  ArrowLeft: () => go(grid.at, "source"),
  ArrowRight: () => go(grid.at, "target"),
  PageUp: () => go(grid.at - PAGE_ROWS),
  PageDown: () => go(grid.at + PAGE_ROWS),
  Home: () => go(0),
  End: () => go(Infinity),
  Enter: COMMANDS.edit,
  Escape() {
    grid.held = null;
    go(grid.at);
  },
};
const shortcuts = new Map([
  ["Control+Z", COMMANDS.undo],
  ["Control+Shift+Z", COMMANDS.redo],
  ["Control+Y", COMMANDS.redo],
]);

// Runs a command, once what is being typed has been kept.
function run(command) {
  if (editor.isOpen) editor.finish();
  if (editor.isOpen) return;
  say("");
  try {
    command();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(error.message);
  }
}

// On a keyboard of another script, a key counts as the Latin letter in its place.
function shortcutOf({ key, code, ctrlKey, metaKey, shiftKey }) {
  const letter = /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace("Key", "");
  return `${ctrlKey || metaKey ? "Control+" : ""}${shiftKey ? "Shift+" : ""}${letter}`;
}

for (const button of document.querySelectorAll("[data-command]")) {
  const command = COMMANDS[button.dataset.command];
  shortcuts.set(button.getAttribute("aria-keyshortcuts"), command);
  button.addEventListener("click", () =>
    editor.isOpen && command === COMMANDS.split ? editor.finish(true) : run(command),
  );
}
addEventListener("keydown", (event) => {
  if (event.altKey || editor.form.contains(event.target)) return;
  const isInGrid = event.target === document.body || byId("grid").contains(event.target);
  const command = shortcuts.get(shortcutOf(event)) ?? (isInGrid && GRID_KEYS[event.key]);
  if (!command) return;
  event.preventDefault();
  run(command);
});
byId("grid").addEventListener("click", (event) => {
  const cell = event.target.closest(".side");
  if (!cell || cell === grid.cell || event.composedPath().includes(editor.form)) return;
  // The reviewer may be copying words into the editor.
  if (editor.isOpen && cell.contains(getSelection().anchorNode) && !getSelection().isCollapsed) return;
  run(() => go(Number(cell.dataset.at), cell.dataset.side));
});
byId("earlier").addEventListener("click", () => run(() => go(grid.first - 1)));
byId("later").addEventListener("click", () => run(() => go(grid.first + SHOWN_ROWS)));
addEventListener("beforeunload", (event) => {
  if (editor.hasChanges || (work.fault && work.actions.length)) event.preventDefault();
});

go(work.actions.at(-1)?.at ?? work.rows.findIndex(isOpen));
say(work.actions.length ? "Your earlier work is restored." : "");
