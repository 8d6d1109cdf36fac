// A segment is a list of parts: strings and inline tags. A tag has a role (open, close or lone), the `id`, `code` and
// `kind` that its file gave it, and a `key`, which only the other end of its pair and its copy in the translation share.

// While a segment is edited, its tags stand between the first of these brackets that its text does not use.
const BRACKETS = ["⟦⟧", "⟪⟫", "⦃⦄", "⦗⦘"];

const isTag = (part) => typeof part !== "string";
const tagsIn = (parts) => parts.filter(isTag);
const wordsIn = (parts) => parts.filter((part) => !isTag(part)).join("");
const isBlank = (parts) => parts.every((part) => !isTag(part) && !part.trim());
const isSameTag = (one, other) => one.key === other.key && one.role === other.role;
const hasTag = (parts, tag) => tagsIn(parts).some((other) => isSameTag(other, tag));
const rowTags = (row) => tagsIn([...row.source.parts, ...row.target.parts]);

// A fault that the reviewer can mend. Its message is shown.
class Refusal extends Error {}

// Gives each key of a row a number of its own, which is the tag's id wherever that can be.
function numberTags(row) {
  const tags = rowTags(row);
  const ids = new Set(tags.map((tag) => tag.id));
  const numbers = new Map();
  let spare = 1;
  for (const { key, id } of tags) {
    if (numbers.has(key)) continue;
    const canStay = /^\d+$/.test(id) && ![...numbers.values()].includes(id);
    while (ids.has(String(spare))) spare++;
    numbers.set(key, canStay ? id : String(spare++));
  }
  return numbers;
}

const tagLabel = (tag, numbers, [left, right] = BRACKETS[0]) =>
  `${left}${tag.role === "close" ? "/" : ""}${numbers.get(tag.key)}${right}`;

// Gives the target with its tags tied to their like in a source that it was not paired with before.
function matchTags(source, target) {
  const unmatched = (parts, others) => tagsIn(parts).filter((tag) => tag.role !== "close" && !hasTag(others, tag));
  const free = unmatched(source, target);
  const partners = new Map();
  for (const tag of unmatched(target, source)) {
    const alike = free.filter((other) => other.role === tag.role && other.kind === tag.kind);
    const partner = alike.find((other) => other.code === tag.code) ?? (tag.kind && alike[0]);
    if (!partner) continue;
    partners.set(tag.key, { key: partner.key, id: partner.id });
    free.splice(free.indexOf(partner), 1);
  }
  return target.map((part) => (isTag(part) ? { ...part, ...partners.get(part.key) } : part));
}

// Counts the tags that are not closed, not opened, or closed out of turn.
function countUnnested(parts) {
  const unclosed = [];
  let strays = 0;
  for (const { role, key } of tagsIn(parts)) {
    if (role === "open") unclosed.push(key);
    else if (role === "close" && unclosed.at(-1) === key) unclosed.pop();
    else if (role === "close") strays++;
  }
  return strays + unclosed.length;
}

// One side of a row as plain text, with a label for each tag.
class LabelledText {
  constructor(row, side) {
    this.own = row[side].parts;
    this.other = row[side === "source" ? "target" : "source"].parts;
    this.tags = [...tagsIn(this.own), ...tagsIn(this.other).filter((tag) => !hasTag(this.own, tag))];
    this.numbers = numberTags(row);
    const words = wordsIn(this.own);
    this.brackets = BRACKETS.find(([left, right]) => !words.includes(left) && !words.includes(right)) ?? "\ufff9\ufffb";
    // A text box would turn a carriage return into a line feed.
    this.carriageReturn = words.includes("\r") ? "␍" : "\r";
    this.text = this.write(this.own);
  }

  label(tag) {
    return tagLabel(tag, this.numbers, this.brackets);
  }

  write(parts) {
    return parts.map((part) => (isTag(part) ? this.label(part) : part.replaceAll("\r", this.carriageReturn))).join("");
  }

  // Turns the pieces of the edited text back into parts, unless that would break a tag.
  read(...pieces) {
    const [left, right] = this.brackets;
    const unused = [...this.tags];
    const take = (label) => {
      const at = unused.findIndex((tag) => this.label(tag) === label);
      if (at < 0) throw new Refusal(`${label} is a broken, unknown or repeated tag.`);
      return unused.splice(at, 1)[0];
    };
    const labels = new RegExp(`(${left}/?\\d*${right}?|${right})`);
    const read = pieces.map((piece) =>
      piece.split(labels).map((text, at) => (at % 2 ? take(text) : text.replaceAll(this.carriageReturn, "\r"))),
    );
    this.check(read.flat());
    return read;
  }

  // A tag may go only if the other side lacks it too, or with the whole text.
  check(parts) {
    const lost = tagsIn(this.own).find((tag) => hasTag(this.other, tag) && !hasTag(parts, tag));
    if (lost && !isBlank(parts)) throw new Refusal(`The tag ${this.label(lost)} is missing.`);
    if (countUnnested(parts) > Math.max(countUnnested(this.own), countUnnested(this.other))) {
      throw new Refusal("Each tag must be opened and then closed, and pairs must not cross.");
    }
  }
}
