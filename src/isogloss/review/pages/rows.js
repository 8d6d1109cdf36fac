// The rows under review, and what a reviewer can do to them.
// A row has a `source` and a `target`, its `doubts`, and a `verdict` once it is accepted, changed or rejected.
// A side has its `parts`, the marked `spans`, and the `units` of the input that it came from.

const SIDES = ["source", "target"];
const NO_SIDE = { parts: [], spans: [], units: [] };
const UNPAIRED = { problem: "unpaired", confidence: null, message: "" };
const UNSPACED = /[\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\uff00-\uff65]/u;

const isPaired = (row) => SIDES.every((side) => !isBlank(row[side].parts));
const isEmpty = (row) => SIDES.every((side) => isBlank(row[side].parts));
const isOpen = (row) => row.doubts.length > 0 && !row.verdict;
const withParts = (side, parts) => ({ ...side, parts, spans: [] });

function joinSides(first, second) {
  const units = [...first.units, ...second.units];
  if (isBlank(second.parts)) return { ...first, units };
  if (isBlank(first.parts)) return { ...second, units };
  const [before, after] = [first, second].map(({ parts }) => [...wordsIn(parts)]);
  const isUnspaced = UNSPACED.test(before.at(-1) ?? "") || UNSPACED.test(after[0] ?? "");
  return { ...first, units, parts: [...first.parts, isUnspaced ? "" : " ", ...second.parts] };
}

// Pairing a row anew settles the doubts about its pairing, but not the faults of its translation.
const faultsOf = (row) =>
  isOpen(row) && isPaired(row) ? row.doubts.filter(({ problem }) => problem !== "doubtful") : [];

function pairedAnew(row, sides, faults = faultsOf(row)) {
  const { source, target } = { ...row, ...sides };
  const doubts = isPaired({ source, target }) ? faults : [UNPAIRED];
  const parts = matchTags(source.parts, target.parts);
  return { ...row, source, target: { ...target, parts }, doubts, verdict: doubts.length ? undefined : "changed" };
}

function merged(first, second) {
  const sides = Object.fromEntries(SIDES.map((side) => [side, joinSides(first[side], second[side])]));
  return pairedAnew(first, sides, [...faultsOf(first), ...faultsOf(second)]);
}

// Each changes the list of rows at the row `at`. The rows themselves are never changed, only replaced.
const ACTIONS = {
  accept(rows, { at }) {
    rows[at] = { ...rows[at], verdict: "accepted" };
  },

  reject(rows, { at }) {
    rows[at] = { ...rows[at], verdict: "rejected" };
  },

  edit(rows, { at, side, parts }) {
    rows[at] = { ...rows[at], [side]: withParts(rows[at][side], parts), verdict: "changed" };
  },

  merge(rows, { at }) {
    rows.splice(at, 2, merged(rows[at], rows[at + 1]));
  },

  split(rows, { at, side, before, after }) {
    const [row, next] = [rows[at], rows[at + 1]];
    // The rest of one side joins that of the other, if the other side was split first.
    const hasRoom = next?.isRest && isBlank(next[side].parts) && !next.verdict;
    const below = hasRoom
      ? next
      : { document: row.document, source: NO_SIDE, target: NO_SIDE, doubts: [], isRest: true };
    const upper = pairedAnew(row, { [side]: withParts(row[side], before) });
    const lower = pairedAnew(below, { [side]: joinSides(below[side], withParts(row[side], after)) });
    rows.splice(at, hasRoom ? 2 : 1, upper, lower);
  },

  move(rows, { at, from, side }) {
    const [origin, destination] = [rows[from], rows[at]];
    rows[from] = pairedAnew(origin, { [side]: destination[side] });
    rows[at] = pairedAnew(destination, { [side]: origin[side] });
    if (!isEmpty(rows[from])) return;
    // The empty row goes, and leaves its ids and notes with the text.
    rows[at] = merged(rows[at], rows[from]);
    rows.splice(from, 1);
  },
};
