// What is shown follows the address: `#en=river` is a term, and `#?=rivr` a search that names none.
// Words reach the page only as text nodes.

const SEARCH = "?", WORD_ZOOM = 8;
const MAP_HINT = "Drag to move the map, and scroll or pinch to zoom.";
const byId = (id) => document.getElementById(id);

const data = await unpacked(byId("data").textContent), terms = new Terms(data);
const map = new WordMap(byId("map"), terms.all.filter(isMapped), { onChoose: pick, onAim: announce });
// Typing adds one step to the history, however many letters follow.
let isTyping = false;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function languageName(lang) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(lang);
  } catch {
    return lang;
  }
}

const address = (name, text) => `#${new URLSearchParams([[name, text]])}`;
const name = (term) => element("bdi", { lang: term.lang }, term.text);
const link = (term, ...more) => element("a", { href: address(term.lang, term.text) }, name(term), ...more);
const note = (text) => element("small", {}, text);

function chips(heading, found, noteOf) {
  const items = found.map((term, at) => element("li", {}, link(term, note(noteOf(term, at)))));
  return found.length ? [element("h3", {}, heading), element("ul", {}, ...items)] : [];
}

// Answers come as numbers and percentages by turns.
function scored(lang, flat = []) {
  const found = flat.filter((_, at) => at % 2 === 0).map((row) => data.languages[lang].terms[row]);
  return { found, scores: flat.filter((_, at) => at % 2).map((own) => own / 100) };
}

function sentence(lang, [number, start, end]) {
  const letters = [...data.sentences[number]], part = (...ends) => letters.slice(...ends).join("");
  const marked = start < end ? element("mark", {}, part(start, end)) : "";
  return element("p", { lang, dir: "auto" }, part(0, start), marked, part(end));
}

function translation(term, answer, score, example = []) {
  const meter = element("meter", { value: score, ariaHidden: "true" });
  const item = element("li", {}, link(answer, meter, note(score.toFixed(2))));
  if (example.length) {
    item.append(element("blockquote", {}, sentence(term.lang, example), sentence(answer.lang, example.slice(3))));
  }
  return item;
}

function entry(term) {
  const language = data.languages[term.lang], marked = [term];
  const facts = languageName(term.lang) + (term.count ? `, seen ${term.count.toLocaleString("en")} times` : "");
  const parts = [element("h2", {}, name(term), note(facts))];
  for (const [lang, { measure, answers, examples }] of Object.entries(language.translations)) {
    const { found, scores } = scored(lang, answers[term.row]);
    const items = found.map((own, at) => translation(term, own, scores[at], examples[term.row][at]));
    if (items.length) parts.push(element("h3", {}, `${languageName(lang)}, by ${measure}`), element("ol", {}, ...items));
    marked.push(...found.slice(0, 3));
  }
  const words = isMapped(term) ? [] : terms.within(term.text).filter((own) => own !== term);
  const near = scored(term.lang, language.neighbours[term.row]);
  parts.push(...chips("Its words", words, (own) => own.lang));
  parts.push(...chips("Neighbours, by cosine", near.found, (_, at) => near.scores[at].toFixed(2)));
  return { parts, marked: [...marked, ...words, ...near.found].filter(isMapped) };
}

function show(term, typed, others) {
  const { parts, marked } = term ? entry(term) : { parts: [], marked: [] };
  const size = terms.all.length.toLocaleString("en");
  const missing = typed ? `“${typed}” is not among the terms.` : `${size} terms. Type one, or pick one on the map.`;
  byId("status").textContent = term ? "" : missing;
  byId("word").replaceChildren(...parts);
  byId("matches").replaceChildren(...chips(term ? "Other matches" : "Did you mean", others, (own) => own.lang));
  document.title = [term?.text ?? typed, document.querySelector("h1").textContent].filter(Boolean).join(" – ");
  map.show(marked, marked.length ? Math.max(map.zoom, WORD_ZOOM) : 1);
}

const matching = (text) => (text ? terms.matches(text) : { others: [] });

function followAddress() {
  const [[lang, text] = ["", ""]] = new URLSearchParams(location.hash.slice(1));
  const { named, others } = matching(text.slice(0, byId("query").maxLength));
  const term = (Object.hasOwn(data.languages, lang) && terms.find(text, lang)) || named;
  isTyping = false;
  byId("query").value = text;
  show(term, text, [named, ...others].filter((own) => own && own !== term));
}

function go(to) {
  if (to !== (location.hash || "#")) history[isTyping ? "replaceState" : "pushState"](null, "", to);
}

function pick(term) {
  isTyping = false;
  go(address(term.lang, term.text));
  followAddress();
}

function announce(term) {
  byId("aim").textContent = term ? `Enter opens ${term.text}. The arrow keys move, and + and − zoom.` : MAP_HINT;
}

byId("query").addEventListener("input", () => {
  const typed = byId("query").value.trim(), { named, others } = matching(typed);
  go(named ? address(named.lang, named.text) : typed ? address(SEARCH, typed) : "#");
  isTyping = true;
  show(named, typed, others);
});
byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  const { named, others } = matching(byId("query").value.trim()), term = named ?? others[0];
  if (term) go(address(term.lang, term.text));
  followAddress();
  byId("query").select();
});
addEventListener("hashchange", () => {
  followAddress();
  // The link that had the focus has gone.
  if (document.activeElement === document.body) byId("word").focus({ preventScroll: true });
  scrollTo({ top: 0 });
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("query") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("query").focus();
  byId("query").select();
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
byId("query").disabled = false;
byId("query").focus();
