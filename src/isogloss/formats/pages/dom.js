// What the scripts of all pages share. Users' text reaches a page only as text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Gives a text as strings and <mark>s. The spans are [start, end] in code points, as Python counts, and may overlap.
function markSpans(text, spans) {
  const letters = [...text];
  const part = (start, end) => letters.slice(start, end).join("");
  const nodes = [];
  let done = 0;
  for (const [first, end] of [...spans].sort(([one], [other]) => one - other)) {
    const start = Math.max(first, done);
    if (start >= end) continue;
    nodes.push(part(done, start), element("mark", {}, part(start, end)));
    done = end;
  }
  return [...nodes, part(done)];
}

function languageName(lang) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(lang);
  } catch {
    return lang;
  }
}

// Reads what `pack` in page.py wrote.
async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
