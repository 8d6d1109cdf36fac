// Shows the rows around the chosen one. Only those are in the page, however many there are.

const SHOWN_ROWS = 80;
const MIN_NEIGHBOURS = 10;
const SHOWN_CODE_LETTERS = 24;
const SAMPLED_ROWS = 200;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

// An Arabic sentence runs from the right even if it begins with a Latin name or a placeholder.
function directionOf(rows, side) {
  const texts = rows
    .map((row) => row[side].parts)
    .filter((parts) => !isBlank(parts))
    .slice(0, SAMPLED_ROWS);
  return texts.filter((parts) => RIGHT_TO_LEFT.test(wordsIn(parts))).length > texts.length / 2 ? "rtl" : "auto";
}

const shorten = (code) => (code.length > SHOWN_CODE_LETTERS ? `${code.slice(0, SHOWN_CODE_LETTERS)}…` : code);

// In the spans, a tag counts as one letter.
function showParts({ parts, spans }, numbers) {
  let end = 0;
  return parts.flatMap((part) => {
    const start = end;
    end += isTag(part) ? 1 : [...part].length;
    const within = spans.filter(([from, to]) => from < end && to > start);
    if (!isTag(part))
      return markSpans(
        part,
        within.map(([from, to]) => [from - start, to - start]),
      );
    const label = tagLabel(part, numbers) + (part.role === "lone" ? shorten(part.code) : "");
    return element(
      "bdi",
      { className: "tag", title: part.code || part.kind },
      within.length ? element("mark", {}, label) : label,
    );
  });
}

function showDoubt({ problem, confidence, message }) {
  const figure = confidence === null ? "" : ` ${confidence.toFixed(2)}`;
  return element("p", { className: "doubt" }, element("b", {}, problem), figure, " ", element("bdi", {}, message));
}

function showFacts(row, id) {
  const units = unitsOf(row);
  const notes = units.flatMap((unit) => unit.notes.map(([text]) => text));
  const facts = [...new Set(units.flatMap((unit) => unit.facts))].join(" · ");
  return element(
    "div",
    { role: "gridcell", className: "facts", id },
    ...(row.verdict ? [element("p", {}, element("b", {}, row.verdict))] : []),
    ...row.doubts.map(showDoubt),
    ...[facts, ...notes].map((text) => element("small", { dir: "auto" }, text)),
  );
}

class Grid {
  // The cursor is the row `at` and its `side`. `held` is the cursor of a side that is being moved.
  constructor(history, langs) {
    Object.assign(this, { history, langs, at: 0, side: "target", held: null, first: 0 });
    this.directions = SIDES.map((side) => directionOf(history.rows, side));
  }

  get row() {
    return this.history.rows[this.at];
  }

  get cell() {
    return byId("grid").querySelector("[aria-selected=true]");
  }

  showRow(row, at) {
    const numbers = numberTags(row);
    const cells = SIDES.map((side, column) => {
      const isChosen = at === this.at && side === this.side;
      const text = element(
        "p",
        { lang: this.langs[column], dir: this.directions[column] },
        ...showParts(row[side], numbers),
      );
      const cell = element(
        "div",
        { role: "gridcell", className: "side", tabIndex: isChosen ? 0 : -1, ariaSelected: isChosen },
        text,
      );
      cell.classList.toggle("held", at === this.held?.at && side === this.held.side);
      cell.setAttribute("aria-describedby", `facts-${at}`);
      Object.assign(cell.dataset, { at, side });
      return cell;
    });
    const className = row.verdict ?? (isOpen(row) ? "open" : "");
    return element("div", { role: "row", className, ariaRowIndex: at + 1 }, ...cells, showFacts(row, `facts-${at}`));
  }

  // Moves the cursor, and draws the rows afresh.
  show(at = this.at, side = this.side) {
    const { rows } = this.history;
    Object.assign(this, { at: Math.min(Math.max(at, 0), rows.length - 1), side });
    const { first } = this;
    const isNearEdge = this.at < first + MIN_NEIGHBOURS || this.at >= first + SHOWN_ROWS - MIN_NEIGHBOURS;
    if (isNearEdge) this.first = Math.max(this.at - SHOWN_ROWS / 2, 0);
    const shown = rows.slice(this.first, this.first + SHOWN_ROWS).flatMap((row, offset) => {
      const number = this.first + offset;
      const beginsDocument = row.document && (offset === 0 || row.document !== rows[number - 1].document);
      const heading = element("div", { role: "columnheader", dir: "auto" }, row.document);
      return [...(beginsDocument ? [element("div", { role: "row" }, heading)] : []), this.showRow(row, number)];
    });
    byId("grid").replaceChildren(...shown);
    byId("grid").ariaRowCount = rows.length;
    byId("earlier").hidden = this.first === 0;
    byId("later").hidden = this.first + SHOWN_ROWS >= rows.length;
    this.cell?.focus({ preventScroll: true });
    this.scroll(this.first === first ? "nearest" : "center");
  }

  scroll(block) {
    this.cell?.parentElement.scrollIntoView({ block });
  }
}
