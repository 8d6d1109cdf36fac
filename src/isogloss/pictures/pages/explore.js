// What is shown follows the address: `#en=river` is a term, and `#?=rivr` a search that names none.

const SEARCH = "?";
const WORD_ZOOM = 8;
const MARKED_TRANSLATIONS = 3;
const MAP_HINT = "Drag to move the map, and scroll or pinch to zoom.";

const query = byId("query");
const data = await unpack(byId("data").textContent);
const terms = new Terms(data);
const map = new WordMap(byId("map"), byId("controls"), terms.all.filter(isMapped), { onChoose: choose, onAim: announce });

// While a word is typed, one step of the history follows it: { isTerm, isShrinking }.
let draft = null;
// The search box just before its last edit.
let previous = { text: "", hasSelection: false };

const address = (name, text) => `#${new URLSearchParams([[name, text]])}`;
const addressOf = (term) => address(term.lang, term.text);
const termText = (term) => element("bdi", { lang: term.lang }, term.text);
const link = (term, ...more) => element("a", { href: addressOf(term) }, termText(term), ...more);
const note = (text) => element("small", {}, text);
const section = (heading, list, items) => (items.length ? [element("h3", {}, heading), element(list, {}, ...items)] : []);
const chip = (term, remark = term.lang) => element("li", {}, link(term, note(remark)));

// Answers are stored as rows and percentages by turns.
function scoredTerms(lang, flat = []) {
  const rows = flat.filter((_, at) => at % 2 === 0);
  return rows.map((row, at) => ({ term: data.languages[lang].terms[row], score: flat[2 * at + 1] / 100 }));
}

function sentence(lang, [number, start, end]) {
  return element("p", { lang, dir: "auto" }, ...markSpans(data.sentences[number], [[start, end]]));
}

function translationItem(sourceLang, { term, score }, example = []) {
  const meter = element("meter", { value: score, ariaHidden: "true" });
  const item = element("li", {}, link(term, meter, note(score.toFixed(2))));
  if (example.length) {
    item.append(element("blockquote", {}, sentence(sourceLang, example), sentence(term.lang, example.slice(3))));
  }
  return item;
}

// Gives a term's entry, and the words to mark on the map.
function entryOf(term) {
  const language = data.languages[term.lang];
  const facts = languageName(term.lang) + (term.count ? `, seen ${term.count.toLocaleString("en")} times` : "");
  const parts = [element("h2", {}, termText(term), note(facts))];
  const marked = [term];
  for (const [lang, { measure, answers, examples }] of Object.entries(language.translations)) {
    const translations = scoredTerms(lang, answers[term.row]);
    const items = translations.map((answer, rank) => translationItem(term.lang, answer, examples[term.row][rank]));
    parts.push(...section(`${languageName(lang)}, by ${measure}`, "ol", items));
    marked.push(...translations.slice(0, MARKED_TRANSLATIONS).map((answer) => answer.term));
  }
  const words = isMapped(term) ? [] : terms.wordsOf(term.text).filter((word) => word !== term);
  const neighbours = scoredTerms(term.lang, language.neighbours[term.row]);
  parts.push(...section("Its words", "ul", words.map((word) => chip(word))));
  parts.push(...section("Neighbours, by cosine", "ul", neighbours.map((near) => chip(near.term, near.score.toFixed(2)))));
  return { parts, marked: [...marked, ...words, ...neighbours.map((near) => near.term)].filter(isMapped) };
}

function show(term, typed, others) {
  const { parts, marked } = term ? entryOf(term) : { parts: [], marked: [] };
  const size = terms.all.length.toLocaleString("en");
  const status = typed ? `“${typed}” is not among the terms.` : `${size} terms. Type one, or pick one on the map.`;
  byId("status").textContent = term ? "" : status;
  byId("word").replaceChildren(...parts);
  byId("matches").replaceChildren(...section(term ? "Other matches" : "Did you mean", "ul", others.map((other) => chip(other))));
  document.title = [term?.text ?? typed, document.querySelector("h1").textContent].filter(Boolean).join(" – ");
  map.show(marked, marked.length ? Math.max(map.zoom, WORD_ZOOM) : 1);
}

const match = (text) => (text ? terms.match(text) : { others: [] });

function followAddress() {
  const [[lang, text] = ["", ""]] = new URLSearchParams(location.hash.slice(1));
  const { named, others } = match(text.slice(0, query.maxLength));
  const term = (Object.hasOwn(data.languages, lang) && terms.find(text, lang)) || named;
  draft = null;
  query.value = text;
  show(term, text, [named, ...others].filter((other) => other && other !== term));
  scrollTo({ top: 0 });
}

// Tells whether the address changed.
function navigate(to, { replace }) {
  if (to === (location.hash || "#")) return false;
  history[replace ? "replaceState" : "pushState"](null, "", to);
  return true;
}

function choose(term) {
  navigate(addressOf(term), { replace: false });
  followAddress();
}

function announce(term) {
  byId("aim").textContent = term ? `Enter opens ${term.text}. The arrow keys move, and + and − zoom.` : MAP_HINT;
}

// A typed term keeps its step of the history once the user begins to delete it, or types over it.
// An input method that turns letters into characters does neither.
function endsDraft(text, isComposing) {
  if (!draft.isTerm) return false;
  if (previous.hasSelection) return true;
  if (draft.isShrinking || text.startsWith(previous.text)) return false;
  return previous.text.startsWith(text) || !isComposing;
}

query.addEventListener("beforeinput", () => {
  previous = { text: query.value.trim(), hasSelection: query.selectionStart < query.selectionEnd };
});
query.addEventListener("input", ({ isComposing }) => {
  const text = query.value.trim();
  const { named, others } = match(text);
  const replace = draft !== null && !endsDraft(text, isComposing);
  const hasMoved = navigate(named ? addressOf(named) : text ? address(SEARCH, text) : "#", { replace });
  if (hasMoved) draft = { isTerm: Boolean(named), isShrinking: previous.text.startsWith(text) };
  show(named, text, others);
});
byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  const { named, others } = match(query.value.trim());
  const term = named ?? others[0];
  if (term) navigate(addressOf(term), { replace: draft !== null });
  followAddress();
  query.select();
});
addEventListener("hashchange", () => {
  followAddress();
  // The link that had the focus has gone.
  if (document.activeElement === document.body) byId("word").focus({ preventScroll: true });
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === query || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  query.focus();
  query.select();
});
byId("closer").onclick = () => map.zoomBy(2);
byId("farther").onclick = () => map.zoomBy(0.5);
byId("whole").onclick = () => map.zoomBy(0);

for (const [lang, { colour }] of Object.entries(data.languages)) {
  const dot = element("span", {}, "● ");
  dot.style.color = colour;
  byId("legend").append(element("li", {}, dot, languageName(lang)));
}
announce();
followAddress();
query.disabled = false;
query.focus();
