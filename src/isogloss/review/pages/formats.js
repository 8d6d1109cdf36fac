// Writes units as TMX 1.4 or XLIFF 1.2, just as formats/tmx.py and formats/xliff.py do. Those supply the `vocabulary`.

const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const UNTIDY_SPACE = /^ | $| {2}|[^\S ]/;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';

const reference = (letter) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[letter] ?? `&#${letter.charCodeAt(0)};`;
const escapeText = (text) => text.replace(/[&<>\r]/g, reference);
// The readers give a tag without an id one that ends in a full stop and a number.
const isNamed = (tag) => !/(^|\.)\d+$/.test(tag.id);
const hyphenate = (name) => name.trim().replace(/\s+/g, "-");

// Leaves out the attributes that have no value.
function startTag(name, attributes) {
  const given = Object.entries(attributes).filter(([, value]) => value);
  return `<${name}${given.map(([key, value]) => ` ${key}="${value.replace(/[&<>"\t\n\r]/g, reference)}"`).join("")}>`;
}

const leaf = (name, attributes, text) => `${startTag(name, attributes)}${escapeText(text)}</${name}>`;
const branch = (name, attributes, children) => [startTag(name, attributes), ...children, `</${name}>`].join("\n");
const kindAmong = ({ kind }, known) =>
  !kind || known.includes(kind) || kind.startsWith("x-") ? kind : `x-${hyphenate(kind)}`;

// Tells whether a tag is opened and then closed within the segment.
function isInPair({ key }, parts) {
  const roles = tagsIn(parts)
    .filter((tag) => tag.key === key)
    .map((tag) => tag.role);
  return roles.includes("open") && roles.indexOf("open") < roles.lastIndexOf("close");
}

// Takes the properties whose names pass the test out of the map.
function takeProperties(properties, test) {
  const taken = [...properties].filter(([name]) => test(name));
  for (const [name] of taken) properties.delete(name);
  return taken;
}

function tmxTag(tag, parts, number, { kinds }) {
  const common = { x: number, type: kindAmong(tag, kinds) };
  if (tag.role === "lone") return leaf("ph", common, tag.code);
  if (!isInPair(tag, parts)) return leaf("it", { pos: tag.role === "open" ? "begin" : "end", ...common }, tag.code);
  return tag.role === "open" ? leaf("bpt", { i: number, ...common }, tag.code) : leaf("ept", { i: number }, tag.code);
}

function tmxDetails(properties, vocabulary) {
  const attributes = Object.fromEntries(takeProperties(properties, (name) => vocabulary.attributes.includes(name)));
  const props = [...properties]
    .filter(([, value]) => value)
    .map(([name, value]) => leaf("prop", { type: `x-${name}` }, value));
  return { attributes, props };
}

function tmxUnit({ row, id, state, properties, notes }, langs, vocabulary, losses) {
  const numbers = numberTags(row);
  const variants = SIDES.map((side, at) => {
    const own = takeProperties(properties, (name) => name.startsWith(`${side}-`));
    const unprefixed = new Map(own.map(([name, value]) => [name.replace(`${side}-`, ""), value]));
    const { attributes, props } = tmxDetails(unprefixed, vocabulary);
    const { parts } = row[side];
    const text = parts.map((part) =>
      isTag(part) ? tmxTag(part, parts, numbers.get(part.key), vocabulary) : escapeText(part),
    );
    return branch("tuv", { "xml:lang": langs[at], ...attributes }, [...props, `<seg>${text.join("")}</seg>`]);
  });
  for (const [, author] of notes) if (author) losses.add("the authors of notes");
  if (rowTags(row).some(isNamed)) losses.add("the names of tags, which became numbers");
  if (state.isDraft) losses.add("the states of drafts, which other tools will not see");
  const { attributes, props } = tmxDetails(properties.set(vocabulary.state, state.tmx), vocabulary);
  return branch("tu", { tuid: id, ...attributes }, [
    ...notes.map(([text]) => leaf("note", {}, text)),
    ...props,
    ...variants,
  ]);
}

function writeTmx(units, langs, vocabulary, losses) {
  const header = leaf("header", { srclang: langs[0], ...vocabulary.header }, "");
  const body = branch(
    "body",
    {},
    units.map((unit) => tmxUnit(unit, langs, vocabulary, losses)),
  );
  return branch("tmx", { version: "1.4" }, [header, body]);
}

// A tag whose id is a name keeps it, unless another tag of the row has that name too.
function xliffTagIds(row) {
  const [tags, ids] = [rowTags(row), numberTags(row)];
  for (const tag of tags.filter(isNamed)) {
    if (tags.every((other) => other.key === tag.key || other.id !== tag.id)) ids.set(tag.key, tag.id);
  }
  return ids;
}

function xliffText(parts, ids, vocabulary) {
  // Pairs without code are <g>, if they nest.
  const coded = new Set(
    tagsIn(parts)
      .filter((tag) => tag.code)
      .map((tag) => tag.key),
  );
  const bare = tagsIn(parts).filter((tag) => !coded.has(tag.key) && isInPair(tag, parts));
  const groups = countUnnested(bare) ? [] : bare;
  const write = (tag) => {
    const id = ids.get(tag.key);
    const ctype = kindAmong(tag, tag.role === "lone" ? vocabulary.loneKinds : vocabulary.pairKinds);
    if (tag.role === "lone") return leaf(tag.code ? "ph" : "x", { id, ctype }, tag.code);
    if (!isInPair(tag, parts)) return leaf("it", { id, pos: tag.role, ctype }, tag.code);
    if (groups.includes(tag)) return tag.role === "open" ? startTag("g", { id, ctype }) : "</g>";
    return tag.role === "open" ? leaf("bpt", { id, ctype }, tag.code) : leaf("ept", { id }, tag.code);
  };
  return parts.map((part) => (isTag(part) ? write(part) : escapeText(part))).join("");
}

function xliffUnit({ row, state, properties, notes }, id, vocabulary) {
  const [source, target] = SIDES.map((side) => xliffText(row[side].parts, xliffTagIds(row), vocabulary));
  const texts = SIDES.map((side) => row[side].parts.map((part) => (isTag(part) ? part.code || "<>" : part)).join(""));
  const attributes = { id, "xml:space": texts.some((text) => UNTIDY_SPACE.test(text)) && "preserve" };
  const children = [`<source>${source}</source>`];
  if (!isBlank(row.target.parts)) {
    children.push(
      `${startTag("target", { state: state.xliff, "state-qualifier": state.qualifier })}${target}</target>`,
    );
    attributes.approved = state.isDraft ? "no" : "yes";
  }
  Object.assign(
    attributes,
    Object.fromEntries(takeProperties(properties, (name) => vocabulary.attributes.includes(name))),
  );
  const contexts = [...properties].map(([name, value]) =>
    leaf("context", { "context-type": `x-${hyphenate(name)}` }, value),
  );
  if (contexts.length) children.push(branch("context-group", { purpose: "information" }, contexts));
  return branch("trans-unit", attributes, [...children, ...notes.map(([text, from]) => leaf("note", { from }, text))]);
}

// Gives each unit of a file an id of its own. The second part of unit 7 is 7-2, and a unit without an id gets a number.
function distinctIds(units) {
  const given = new Set(units.map((unit) => unit.id));
  const uses = new Map();
  return units.map(({ id }) => {
    let fresh;
    do {
      uses.set(id, (uses.get(id) ?? 0) + 1);
      if (id && uses.get(id) === 1) return id;
      fresh = id ? `${id}-${uses.get(id)}` : String(uses.get(id));
    } while (given.has(fresh));
    return fresh;
  });
}

function writeXliff(units, [source, target], vocabulary) {
  const documents = new Map();
  for (const unit of units) {
    const name = unit.properties.get(vocabulary.document) ?? vocabulary.unnamed;
    unit.properties.delete(vocabulary.document);
    if (!documents.has(name)) documents.set(name, []);
    documents.get(name).push(unit);
  }
  const files = [...documents].map(([original, members]) => {
    const ids = distinctIds(members);
    const body = branch(
      "body",
      {},
      members.map((unit, at) => xliffUnit(unit, ids[at], vocabulary)),
    );
    return branch("file", { original, datatype: "plaintext", "source-language": source, "target-language": target }, [
      body,
    ]);
  });
  return branch("xliff", { xmlns: vocabulary.namespace, version: "1.2" }, files);
}

function writeMemory(units, format, { langs, vocabularies }, losses) {
  const write = format === "tmx" ? writeTmx : writeXliff;
  return `${DECLARATION}\n${write(units, langs, vocabularies[format], losses)}\n`.replace(NOT_XML, () => {
    losses.add("control characters, which were replaced");
    return "\ufffd";
  });
}
