// Each section has a form, and shows what the server answers to it. The address names only the
// section, so that no text gets into the browser's history.

const CONCORDANCE_LINES = 100;
const TERM_ORIGINS = { approved: "approved", glossary: "in the glossary", memory: "past translations", new: "never translated" };
const sections = [...document.querySelectorAll("section")];

const percent = (share) => `${Math.floor(100 * share + 1e-9)}%`;
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const directionName = (source, target) => `${languageName(source)} → ${languageName(target)}`;
const words = (text, lang) => element("bdi", { lang }, text);
const strong = (text, lang) => element("b", {}, words(text, lang));
const note = (...parts) => element("small", {}, parts.filter(Boolean).join(", "));
const heading = (text) => element("h2", {}, text);
const list = (items) => element("ul", {}, ...items.map((parts) => element("li", {}, ...parts)));
const sentence = (text, lang, spans = []) => element("p", { lang, dir: "auto" }, ...markSpans(text, spans));
const remark = (label, terms, lang) => (terms.length ? [element("small", {}, `${label}: `, words(terms.join("; "), lang))] : []);

function pairRow(langs, source, sourceSpans, target, targetSpans, ...remarks) {
  const sides = [sentence(source, langs.source_lang, sourceSpans), sentence(target, langs.target_lang, targetSpans)];
  return element("div", { className: "row" }, element("div", { className: "pair" }, ...sides), ...remarks);
}

async function ask(operation, values) {
  // fetch refuses an address with a password, which the page's own may have.
  const address = new URL(`api/${operation}`, location.origin + location.pathname);
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
  const response = await fetch(address, request).catch(() => {
    throw new Error("The server does not answer.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.detail ?? `The server refused: ${response.status} ${response.statusText}`);
  return answer;
}

function glossaryItem(entry, lang) {
  const having = (status) => entry.targets.filter((term) => term.status === status).map((term) => term.text);
  return [
    strong(having("preferred").join("; "), lang),
    note(entry.status, entry.note),
    ...remark("also", having("admitted"), lang),
    ...remark("forbidden", having("deprecated"), lang),
    ...remark("rejected", having("rejected"), lang),
  ];
}

function translationItem(found) {
  const evidence = found.links ? `used ${counted(found.links, "time")}` : "a guess";
  return [strong(found.word, found.lang), note(evidence, found.confidence !== null && `confidence ${percent(found.confidence)}`)];
}

function concordanceParts(answer) {
  const isSample = answer.lines.length === CONCORDANCE_LINES;
  const groups = Map.groupBy(answer.lines, (line) => line.translation);
  return [
    heading(isSample ? `Concordance: a sample of ${CONCORDANCE_LINES} segments` : "Concordance"),
    ...[...groups].flatMap(([translation, lines]) => [
      element("h3", {}, translation ? words(translation, answer.target_lang) : "No translation found", note(counted(lines.length, "segment"))),
      ...lines.map((line) => pairRow(answer, line.source, [line.source_span], line.target, [line.target_span])),
    ]),
  ];
}

async function lookUp(values) {
  const answer = await ask("translate_term", values);
  const { source_lang, target_lang, glossary, translations } = answer;
  const parts = [];
  if (glossary.length) parts.push(heading("Glossary"), list(glossary.map((entry) => glossaryItem(entry, target_lang))));
  if (translations.length) parts.push(heading("Translations"), list(translations.map(translationItem)));
  try {
    parts.push(...concordanceParts(await ask("concordance", { ...values, source_lang, target_lang, limit: CONCORDANCE_LINES })));
  } catch (error) {
    if (!parts.length) return { summary: "This term is not in the past translations.", parts };
    parts.push(heading("Concordance"), element("p", { className: "faint" }, error.message));
  }
  return { answer, summary: counted(translations.length, "translation"), parts };
}

function termItem(term, langs) {
  const translation = term.translation ? [" → ", strong(term.translation, langs.target_lang)] : [];
  const confidence = term.status === "memory" && term.confidence !== null && percent(term.confidence);
  return [
    words(term.text, langs.source_lang),
    ...translation,
    note(TERM_ORIGINS[term.status], confidence, term.note),
    ...remark("also", term.alternatives, langs.target_lang),
    ...remark("forbidden", term.forbidden, langs.target_lang),
  ];
}

function suggestionBlock({ source, terms, matches }, langs) {
  const matchRow = (match) => {
    const added = match.added.map(([start, end]) => [...source].slice(start, end).join(""));
    const remarks = [element("b", {}, `${percent(match.score)} match`), ...remark("now", added, langs.source_lang), note(match.file)];
    return pairRow(langs, match.source, match.removed, match.target, [], ...remarks);
  };
  const marked = sentence(source, langs.source_lang, terms.map((term) => [term.start, term.end]));
  return element("article", {}, marked, list(terms.map((term) => termItem(term, langs))), ...matches.map(matchRow));
}

async function suggest(values) {
  const answer = await ask("suggest", values);
  const { sentences } = answer;
  const matched = sentences.filter(({ matches }) => matches.length).length;
  const summary = `${counted(sentences.length, "sentence")}, ${matched} with a match`;
  return { answer, summary, parts: sentences.map((suggestion) => suggestionBlock(suggestion, answer)) };
}

function findingBlock(finding, langs) {
  const title = element("h3", {}, finding.message, note(`confidence ${percent(finding.confidence)}`));
  return element("div", {}, title, pairRow(langs, finding.source, finding.source_offsets, finding.target, finding.target_offsets));
}

async function check(values) {
  const answer = await ask("check", values);
  const findings = answer.findings.map((finding) => findingBlock(finding, answer));
  const warnings = answer.warnings.map((text) => element("p", {}, element("b", {}, "Warning: "), text));
  return { answer, summary: counted(findings.length, "finding"), parts: [...warnings, ...findings] };
}

function valuesOf(form) {
  for (const field of form.querySelectorAll("[data-longest]")) {
    const longest = Number(field.dataset.longest);
    if ([...field.value].length > longest) throw new Error(`Give at most ${counted(longest, "character")} at a time.`);
  }
  const [source_lang, target_lang] = byId("direction").value.split(" ").filter(Boolean);
  return { ...Object.fromEntries(new FormData(form)), source_lang, target_lang };
}

function connect(section, answerTo) {
  const form = section.querySelector("form");
  const status = element("p", { role: "status", className: "faint" });
  const results = element("div", { className: "results" });
  section.append(status, results);
  let latest;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    latest = event;
    status.textContent = "Working…";
    results.replaceChildren();
    try {
      const { answer, summary, parts } = await answerTo(valuesOf(form));
      if (latest !== event) return;
      status.textContent = answer ? `${directionName(answer.source_lang, answer.target_lang)}: ${summary}` : summary;
      results.replaceChildren(...parts);
    } catch (error) {
      if (latest === event) status.textContent = error.message;
    }
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

function showSection() {
  const shown = sections.find((section) => location.hash === `#${section.dataset.name}`) ?? sections[0];
  for (const section of sections) section.hidden = section !== shown;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${shown.dataset.name}`;
  shown.querySelector("input, textarea").focus();
}

if (DIRECTIONS.length === 2) byId("direction").add(new Option(DIRECTIONS[0].map(languageName).join(" ↔ "), ""));
for (const langs of DIRECTIONS) byId("direction").add(new Option(directionName(...langs), langs.join(" ")));
[lookUp, suggest, check].forEach((answerTo, at) => connect(sections[at], answerTo));
addEventListener("hashchange", showSection);
showSection();
