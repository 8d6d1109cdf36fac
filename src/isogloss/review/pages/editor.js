// The box in which one side of a row is edited, or cut in two.

const SENTENCE_END = /\p{Sentence_Terminal}[^\p{L}\s]*\s+|[。！？]/u;
// Safari ends a composition before it sends the key that ended it, and gives that key this code.
const COMPOSING_KEY = 229;

class Editor {
  // `onClose` gets the action to take, if there is any.
  constructor({ onClose }) {
    Object.assign(this, { onClose, form: byId("editor"), box: byId("text"), home: byId("editor").parentElement });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.finish(this.isSplitting);
    });
    this.form.addEventListener("keydown", (event) => this.key(event));
    this.box.addEventListener("input", () => this.offerTags());
    byId("cancel").addEventListener("click", () => this.close());
  }

  get isOpen() {
    return !this.home.contains(this.form);
  }

  get hasChanges() {
    return this.isOpen && this.box.value !== this.labelled.text;
  }

  open(cell, row, side, { isSplitting }) {
    Object.assign(this, { isSplitting, labelled: new LabelledText(row, side) });
    const { text } = this.labelled;
    const { lang, dir, offsetHeight } = cell.firstChild;
    this.box.style.height = `calc(${offsetHeight}px + 3em)`;
    Object.assign(this.box, { value: text, lang, dir, ariaLabel: `Text in ${languageName(lang)}` });
    byId("done").textContent = isSplitting ? "Split at the caret" : "Done";
    byId("fault").textContent = "";
    this.offerTags();
    cell.append(this.form);
    const end = isSplitting && SENTENCE_END.exec(text);
    const caret = end ? end.index + end[0].length : text.length;
    this.box.focus();
    this.box.setSelectionRange(caret, caret);
    this.form.scrollIntoView({ block: "nearest" });
  }

  // Shows a button for each tag of the row that the text lacks.
  offerTags() {
    const missing = this.labelled.tags.filter((tag) => !this.box.value.includes(this.labelled.label(tag)));
    const buttons = missing.map((tag) => {
      const label = this.labelled.label(tag);
      const onclick = () => {
        this.box.setRangeText(label, this.box.selectionEnd, this.box.selectionEnd, "end");
        this.box.focus();
        this.offerTags();
      };
      return element("button", { type: "button", onclick }, `Insert ${label} ${shorten(tag.code || tag.kind)}`);
    });
    byId("tags").replaceChildren(...buttons);
  }

  key(event) {
    if (event.isComposing || event.keyCode === COMPOSING_KEY) return;
    if (event.key === "Escape") this.close();
    else if (event.key === "Enter" && !event.shiftKey && event.target === this.box) this.finish(this.isSplitting);
    else return;
    event.preventDefault();
  }

  readSplit() {
    const { value, selectionStart } = this.box;
    const [before, after] = this.labelled.read(
      value.slice(0, selectionStart).trimEnd(),
      value.slice(selectionStart).trimStart(),
    );
    if (isBlank(before) || isBlank(after)) throw new Refusal("Put the caret where the second part begins.");
    return { name: "split", before, after };
  }

  readEdit() {
    return this.hasChanges ? { name: "edit", parts: this.labelled.read(this.box.value)[0] } : undefined;
  }

  // Closes the box and keeps what was typed, or else says why that cannot be kept.
  finish(splits = false) {
    try {
      this.close(splits ? this.readSplit() : this.readEdit());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      byId("fault").textContent = error.message;
      this.box.focus();
    }
  }

  close(action) {
    this.home.append(this.form);
    this.onClose(action);
  }
}
