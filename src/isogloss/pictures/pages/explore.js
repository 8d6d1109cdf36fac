// The search box and the chosen word. Words reach the page only as text nodes.

const MOST_MATCHES = 8, WORD_ZOOM = 8;
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

async function unpacked(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { languages, sentences, mapSize } = await unpacked(byId("data").textContent);
Object.entries(languages).forEach(([lang, language], index) => {
  language.colour = COLOURS[index % COLOURS.length];
  language.words = language.keys.map((key, row) => ({
    lang, row,
    text: language.texts[row],
    key: key || language.texts[row].toLowerCase(),
    colour: language.colour,
    x: language.points[2 * row] / mapSize,
    y: language.points[2 * row + 1] / mapSize,
  }));
  const dot = element("span", {}, "● ");
  Object.assign(dot.style, { color: language.colour, padding: 0 });
  byId("legend").append(element("li", {}, dot, "\u00a0", lang));
});
const words = Object.values(languages).flatMap((own) => own.words).sort((a, b) => a.row - b.row);
const map = new WordMap(byId("map"), words, (word) => choose(word));

function folded(text, language) {
  const key = text.trim().normalize("NFKC").toLocaleLowerCase(language.turkic ? "tr" : "en")
    .replaceAll(" ", "\u00a0");
  const letters = [...key].map((own) => language.folds[own] ?? own).join("");
  return language.keepsDots ? letters : letters.replaceAll("i\u0307", "i");
}

function matches(text) {
  const keys = Object.fromEntries(Object.entries(languages).map(([lang, own]) => [lang, folded(text, own)]));
  const begun = words.filter((word) => word.key.startsWith(keys[word.lang]));
  const exact = begun.filter((word) => word.key === keys[word.lang]);
  return { exact, all: [...new Set([...exact, ...begun])].slice(0, MOST_MATCHES) };
}

function chip(lang, row, note) {
  const word = languages[lang].words[row], text = element("bdi", { lang }, languages[lang].texts[row]);
  const onclick = () => { choose(word); byId("word").focus({ preventScroll: true }); };
  const body = element(word ? "button" : "span", word ? { onclick } : {}, text, element("small", {}, note));
  return element("li", {}, body);
}

// Answers come as numbers and percentages by turns.
function answerList(lang, flat) {
  const rows = flat.filter((_, at) => at % 2 === 0);
  const chips = rows.map((row, at) => chip(lang, row, (flat[2 * at + 1] / 100).toFixed(2)));
  return { list: element("ul", {}, ...chips), words: rows.map((row) => languages[lang].words[row]) };
}

function choose(word) {
  const language = languages[word.lang], count = language.counts[word.row];
  const facts = word.lang + (count ? `, seen ${count.toLocaleString("en")} times` : "");
  const parts = [element("h2", {}, element("bdi", { lang: word.lang }, word.text), element("small", {}, facts))];
  const marked = [word];
  for (const [lang, { measure, answers, examples }] of Object.entries(language.translations)) {
    const found = answerList(lang, answers[word.row]), example = examples[word.row] ?? [];
    parts.push(element("h3", {}, `Translations into ${lang}, by ${measure}`), found.list);
    const lines = example.map((at, side) => element("p", { lang: side ? lang : word.lang, dir: "auto" }, sentences[at]));
    if (lines.length) parts.push(element("blockquote", {}, ...lines));
    marked.push(...found.words.slice(0, 3));
  }
  const near = answerList(word.lang, language.neighbours[word.row]);
  byId("word").replaceChildren(...parts, element("h3", {}, "Neighbours, by cosine"), near.list);
  map.show([...marked, ...near.words].filter(Boolean), Math.max(map.zoom, WORD_ZOOM));
}

function search(takesFirst) {
  const text = byId("query").value.trim(), { exact, all } = text ? matches(text) : { exact: [], all: [] };
  const chosen = exact[0] ?? (takesFirst ? all[0] : undefined);
  byId("matches").replaceChildren(...all.filter((own) => own !== chosen).map((own) => chip(own.lang, own.row, own.lang)));
  byId("status").textContent = text && !all.length ? `No word begins with “${text}”.` : "";
  if (chosen) choose(chosen);
  else byId("word").replaceChildren();
}

byId("query").addEventListener("input", () => search(false));
byId("search").addEventListener("submit", (event) => { event.preventDefault(); search(true); });
byId("closer").onclick = () => map.zoomTo(map.zoom * 2);
byId("farther").onclick = () => map.zoomTo(map.zoom / 2);
byId("whole").onclick = () => map.zoomTo(1);
byId("status").textContent = `${words.length.toLocaleString("en")} words. Type one, or pick one on the map.`;
byId("query").disabled = false;
byId("query").focus();
