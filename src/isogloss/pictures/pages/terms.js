// The page's terms, and which of them a typed text may mean.

const MAX_MATCHES = 8;
const PUNCTUATION_AROUND = /^[\p{P}\p{S}\s]+|[\p{P}\p{S}\s]+$/gu;
const HAN = /\p{sc=Han}/gu;

// Gives the key under which the model matches a text.
function fold(text, language) {
  const lower = text.trim().normalize("NFKC").toLocaleLowerCase(language.turkic ? "tr" : "en");
  const key = [...lower.replace(/\s+/g, "\u00a0")].map((letter) => language.folds[letter] ?? letter).join("");
  return language.keepsDots ? key : key.replaceAll("i\u0307", "i");
}

const removeAccents = (key) => key.normalize("NFD").replace(/\p{Mn}/gu, "");

// Counts the letters that must be added, dropped, changed or swapped. More than `most` is Infinity.
function editDistance(one, other, most) {
  if (Math.abs(one.length - other.length) > most) return Infinity;
  let before = [];
  let last = Array.from({ length: other.length + 1 }, (_, at) => at);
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

// A Han character says as much as several letters.
function allowedEdits(key) {
  if (key.length > 5) return 2;
  return key.length > 2 || key.match(HAN)?.length === 2 ? 1 : 0;
}

class Terms {
  // A language's commonest words come first. Only they have a count, neighbours and a point.
  constructor({ languages, mapSize }) {
    this.languages = languages;
    Object.entries(languages).forEach(([lang, language], index) => {
      language.colour = COLOURS[index % COLOURS.length];
      language.terms = language.texts.map((text, row) => ({
        lang, row, text,
        key: row < language.keys.length ? language.keys[row] || text.toLowerCase() : fold(text, language),
        count: language.counts[row] ?? 0,
        colour: language.colour,
        x: language.points[2 * row] / mapSize,
        y: language.points[2 * row + 1] / mapSize,
      }));
      language.byKey = new Map(language.terms.toReversed().map((term) => [term.key, term]));
    });
    this.all = Object.values(languages).flatMap((language) => language.terms).sort((a, b) => a.row - b.row);
    const homophones = Object.values(languages).flatMap((language) => language.homophones);
    this.firstHomophone = new Map(homophones.flatMap((group) => [...group].map((han) => [han, group[0]])));
  }

  find(text, lang) {
    const language = this.languages[lang];
    return language.terms.find((term) => term.text === text) ?? language.byKey.get(fold(text, language));
  }

  // Gives the term that `typed` names, if there is one, and others that may be meant.
  match(typed) {
    const text = this.exact(typed).length ? typed : typed.replace(PUNCTUATION_AROUND, "") || typed;
    const [named, ...namesakes] = this.exact(text);
    const guesses = named ? [] : [...this.soundingLike(text), ...this.wordsOf(text), ...this.speltLike(text)];
    const others = new Set([...namesakes, ...this.startingWith(typed), ...this.startingWith(text), ...guesses]);
    others.delete(named);
    return { named, others: [...others].slice(0, MAX_MATCHES) };
  }

  exact(text) {
    const found = Object.values(this.languages).map((language) => language.byKey.get(fold(text, language)));
    return found.filter(Boolean).sort((a, b) => b.count - a.count);
  }

  // Gives the known words of a longer text, in their order.
  wordsOf(text) {
    const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
    return segments.filter(({ isWordLike }) => isWordLike).flatMap(({ segment }) => {
      const [word] = this.exact(segment);
      return word ?? (segment.match(HAN) ?? []).flatMap((han) => this.exact(han));
    });
  }

  // Gives a text's key in each language, after any `change`.
  keysOf(text, change = (key) => key) {
    return new Map(Object.entries(this.languages).map(([lang, language]) => [lang, change(fold(text, language))]));
  }

  startingWith(text) {
    const keys = this.keysOf(text);
    return this.all.filter((term) => term.key.startsWith(keys.get(term.lang)));
  }

  // Those that share the most characters with the text come first.
  soundingLike(text) {
    if (!text.match(HAN)) return [];
    const soundOf = (key) => key.replace(HAN, (han) => this.firstHomophone.get(han) ?? han);
    const [keys, sounds] = [this.keysOf(text), this.keysOf(text, soundOf)];
    const edits = (term) => editDistance(term.key, keys.get(term.lang), Infinity);
    const found = this.all.filter((term) => (term.sound ??= soundOf(term.key)) === sounds.get(term.lang));
    return found.sort((a, b) => edits(a) - edits(b));
  }

  speltLike(text) {
    const keys = this.keysOf(text, removeAccents);
    const found = this.all.map((term) => {
      const key = keys.get(term.lang);
      return { term, edits: editDistance(key, (term.unaccented ??= removeAccents(term.key)), allowedEdits(key)) };
    });
    return found.filter(({ edits }) => edits < Infinity).sort((a, b) => a.edits - b.edits).map(({ term }) => term);
  }
}
