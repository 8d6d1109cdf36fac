// The page's terms, and which of them a typed text may mean.

const MOST_MATCHES = 8;
const MARKS_AROUND = /^[\p{P}\p{S}\s]+|[\p{P}\p{S}\s]+$/gu;

async function unpacked(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function folded(text, language) {
  const key = text.trim().normalize("NFKC").toLocaleLowerCase(language.turkic ? "tr" : "en")
    .replace(/\s+/g, "\u00a0");
  const letters = [...key].map((own) => language.folds[own] ?? own).join("");
  return language.keepsDots ? letters : letters.replaceAll("i\u0307", "i");
}

const unaccented = (key) => key.normalize("NFD").replace(/\p{Mn}/gu, "");

// How many letters must be added, dropped, changed or swapped; anything over `most` is Infinity.
function edits(one, other, most) {
  if (Math.abs(one.length - other.length) > most) return Infinity;
  let before = [], last = Array.from({ length: other.length + 1 }, (_, at) => at);
  for (let i = 1; i <= one.length; i++) {
    const row = [i];
    for (let j = 1; j <= other.length; j++) {
      const isSwap = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
      const changed = isSwap ? before[j - 2] + 1 : last[j - 1] + (one[i - 1] !== other[j - 1]);
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, changed);
    }
    if (Math.min(...row) > most) return Infinity;
    [before, last] = [last, row];
  }
  return last.at(-1) > most ? Infinity : last.at(-1);
}

class Terms {
  // A language's commonest words come first. Only they have a count, neighbours and a point.
  constructor({ languages, mapSize }) {
    this.languages = languages;
    Object.entries(languages).forEach(([lang, language], index) => {
      language.colour = COLOURS[index % COLOURS.length];
      language.terms = language.texts.map((text, row) => ({
        lang, row, text,
        key: row < language.keys.length ? language.keys[row] || text.toLowerCase() : folded(text, language),
        count: language.counts[row] ?? 0,
        colour: language.colour,
        x: language.points[2 * row] / mapSize,
        y: language.points[2 * row + 1] / mapSize,
      }));
      language.byKey = new Map(language.terms.toReversed().map((term) => [term.key, term]));
    });
    this.all = Object.values(languages).flatMap((own) => own.terms).sort((a, b) => a.row - b.row);
  }

  find(text, lang) {
    const language = this.languages[lang];
    return language.terms.find((term) => term.text === text) ?? language.byKey.get(folded(text, language));
  }

  exact(text) {
    const found = Object.values(this.languages).map((own) => own.byKey.get(folded(text, own)));
    return found.filter(Boolean).sort((a, b) => b.count - a.count);
  }

  // The known words of a longer text, in their order.
  within(text) {
    const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
    const words = segments.filter((own) => own.isWordLike).map((own) => own.segment);
    return words.flatMap((word) => {
      const found = this.exact(word);
      return found.length ? found.slice(0, 1) : (word.match(/\p{sc=Han}/gu) ?? []).flatMap((own) => this.exact(own));
    });
  }

  keys(text) {
    return new Map(Object.entries(this.languages).map(([lang, own]) => [lang, folded(text, own)]));
  }

  begun(text) {
    const keys = this.keys(text);
    return this.all.filter((term) => term.key.startsWith(keys.get(term.lang)));
  }

  // The term that `typed` names, if there is one, and others that may be meant.
  matches(typed) {
    const text = this.exact(typed).length ? typed : typed.replace(MARKS_AROUND, "") || typed;
    const [named, ...namesakes] = this.exact(text);
    const guesses = named ? [] : [...this.within(text), ...this.near(this.keys(text))];
    const others = [...namesakes, ...this.begun(typed), ...this.begun(text), ...guesses];
    return { named, others: [...new Set(others)].filter((own) => own !== named).slice(0, MOST_MATCHES) };
  }

  near(keys) {
    const plain = new Map([...keys].map(([lang, key]) => [lang, unaccented(key)]));
    const distance = (term) => {
      const key = plain.get(term.lang);
      return edits(key, (term.plain ??= unaccented(term.key)), key.length > 5 ? 2 : key.length > 2 ? 1 : 0);
    };
    const found = this.all.map((term) => [distance(term), term]).filter(([own]) => own < Infinity);
    return found.sort((a, b) => a[0] - b[0]).map(([, term]) => term);
  }
}
