// Which rows a saved file holds, and the id, state, notes and properties of each.

const STATES = {
  accepted: { tmx: "signed-off", xliff: "signed-off", isDraft: false },
  changed: { tmx: "translated", xliff: "translated", isDraft: false },
  rejected: { xliff: "needs-review-translation", qualifier: "rejected-inaccurate", isDraft: true },
};
// These say no more than `isDraft` does.
const PLAIN_STATES = ["", "fuzzy", "draft", "approved"];

const unitsOf = (row) => [...new Set([...row.source.units, ...row.target.units])];

// Gives a row's properties, and its id under the empty name. Where its units disagree, `merged-NAME` has the later values.
function mergeProperties(row) {
  const properties = new Map();
  for (const unit of unitsOf(row)) {
    for (const [name, value] of [["", unit.id], ...unit.properties]) {
      const side = SIDES.find((side) => name.startsWith(`${side}-`));
      if (!value || properties.get(name) === value || (side && !row[side].units.includes(unit))) continue;
      const free = properties.has(name) ? `merged-${name || "id"}` : name;
      properties.set(free, properties.has(free) ? `${properties.get(free)}\n${value}` : value);
    }
  }
  return properties;
}

function asUnit(row, format, isMemory) {
  const units = unitsOf(row);
  const original = units.find((unit) => unit.state.isDraft) ?? units[0];
  const state = STATES[row.verdict] ?? original.state;
  const properties = mergeProperties(row);
  const id = properties.get("") ?? "";
  properties.delete("");
  // The aligner's confidence says nothing of a pair that a reviewer has seen.
  if (row.verdict && !isMemory) for (const name of ["confidence", "merged-confidence"]) properties.delete(name);
  if (![...PLAIN_STATES, state[format]].includes(original.state.name)) {
    properties.set("original-state", original.state.name);
  }
  return { row, id, state, properties, notes: units.flatMap((unit) => unit.notes) };
}

// Tells why a row is not saved, if it is not. Only the XLIFF of a memory keeps what is no translation.
function whyLeftOut(row, keepsAll) {
  if (keepsAll && !isBlank(row.source.parts)) return "";
  if (row.verdict === "rejected") return "rejected";
  if (!isPaired(row)) return "unpaired";
  return row.verdict ? "" : unitsOf(row)[0].state.whyUnusable;
}

// Gives the units to save, and counts in `losses` the rows that are left out.
function chooseUnits(rows, format, isMemory, losses) {
  return rows.flatMap((row) => {
    const cause = whyLeftOut(row, isMemory && format === "xliff");
    if (cause) losses.add(`${cause} rows`);
    return cause ? [] : [asUnit(row, format, isMemory)];
  });
}

// What a file cannot hold, and how often.
class Losses extends Map {
  add(what) {
    this.set(what, (this.get(what) ?? 0) + 1);
  }
}
