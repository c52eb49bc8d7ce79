// The marked-up texts: a word diff, aligned passages, the template of a group, and copied passages.

const CONTEXT_TOKENS = 16;
const UNFOLDED_TOKENS = 70;
const DIFF_ROW_LENGTH = 500; // a fresh row now and then keeps the two sides level
const TEMPLATE_CHARACTERS = 4_000_000;
const FEWEST_IN_TEMPLATE = 3;
const LEAST_IN_COMMON = 0.5;
const SLOT_COLUMNS = 4;
const LONGEST_VALUE = 120;

// Stands in for content that waits for texts to be unpacked.
function later(build) {
  const holder = make("div", { "aria-busy": "true" }, note("Reading the texts…"));
  build().then((content) => fill(holder, content).removeAttribute("aria-busy"));
  return holder;
}

function noTextNote(...refs) {
  const quoted = refs.map((ref) => `'${wholeUrl(ref).replaceAll("'", "'\\''")}'`);
  return note("This report does not carry the text. In the audit’s folder, this shows it: ", make("code", {}, `dupcrawl explain . ${quoted.join(" ")}`));
}

const cutNote = (texts) =>
  texts.some((text) => text.length >= audit.textIndex.longest) && note(`Only the first ${number(audit.textIndex.longest)} characters of a text are shown.`);
const excerpt = (...children) => make("div", { class: "excerpt", dir: "auto" }, children);
const marked = (tag, text, attributes = {}) => text.trim() && [make(tag, attributes, text.trimEnd()), text.endsWith(" ") && " "];

// A long run of tokens with its middle behind a button.
function folded(tokens) {
  if (tokens.length <= UNFOLDED_TOKENS) return tokens.join("");
  const middle = tokens.slice(CONTEXT_TOKENS, -CONTEXT_TOKENS).join("");
  const fold = button(counted(middle.match(WORD)?.length ?? 0, "more word"), () => fold.replaceWith(middle));
  fold.className = "fold";
  return [tokens.slice(0, CONTEXT_TOKENS).join(""), fold, tokens.slice(-CONTEXT_TOKENS).join("")];
}

function sideBySide(a, b, rows) {
  const side = (name, content) => make("div", { class: `side ${name}`, dir: "auto" }, content);
  const row = (left, right) => make("div", { class: "pair" }, side("a", left), side("b", right));
  return make("div", { class: "excerpt diff" }, row(titledUrl(a), titledUrl(b)), rows.map((both) => both.whole ?? row(both.left, both.right)));
}

// What one side has in a place. Passages that the other side has elsewhere are no difference.
function differing(tag, tokens, isMoved) {
  const pieces = [];
  for (let start = 0, end = 1; start < tokens.length; end++) {
    if (isMoved[end] === isMoved[start]) continue;
    const text = tokens.slice(start, end).join("");
    pieces.push(isMoved[start] ? make("span", { class: "moved" }, text) : marked(tag, text));
    start = end;
  }
  return pieces;
}

function diffRows(texts) {
  const tokens = texts.map(tokensOf);
  const isMoved = [alsoIn(tokens[0], tokens[1]), alsoIn(tokens[1], tokens[0])];
  const rows = [];
  let row;
  function add(left, right, length) {
    if (!row) rows.push((row = { left: [], right: [], length: 0 }));
    row.left.push(left);
    row.right.push(right);
    row.length += length;
  }
  const addCommon = (common) => add(common.join(""), common.join(""), common.join("").length);
  for (const { common, values, from, to } of stretchesOf(tokens, [withoutStrays(matchTokens(...tokens), isMoved)])) {
    if (values) {
      const side = (tag, n) => differing(tag, tokens[n].slice(from[n], to[n]), isMoved[n].subarray(from[n], to[n]));
      add(side("del", 0), side("ins", 1), Math.max(values[0].length, values[1].length));
    } else if (common.length > UNFOLDED_TOKENS) {
      const [start, fold, end] = folded(common);
      addCommon([start]);
      rows.push({ whole: make("div", { class: "same", dir: "auto" }, fold) });
      row = null;
      addCommon([end]);
    } else {
      addCommon(common);
      if (row.length > DIFF_ROW_LENGTH) row = null;
    }
  }
  return rows;
}

// The passages that the search for rewrites lined up, if the report has them for these two pages.
function alignedRows(a, b) {
  const { rewrites } = audit.textIndex;
  const [forward, backward] = [rewrites[`${urls.text[a]} ${urls.text[b]}`], rewrites[`${urls.text[b]} ${urls.text[a]}`]];
  const pieces = (side, tag) => side.map((piece) => (Array.isArray(piece) ? marked(tag, piece[0]) : piece));
  return (forward ?? backward)?.passages.map(({ left, right }) => ({
    left: pieces(forward ? left : right, "del"),
    right: pieces(forward ? right : left, "ins"),
  }));
}

function diffOf(a, b) {
  if (!hasText(a) || !hasText(b)) return noTextNote(a, b);
  if (urls.text[a] === urls.text[b]) return [paragraph("These two have the same text."), plainText(a)];
  return later(async () => {
    const texts = await Promise.all([a, b].map(textOf));
    const diff = sideBySide(a, b, diffRows(texts));
    const whole = [diff.querySelector(".moved") && note("Passages in italics have only moved: the other page has them in another place."), diff, cutNote(texts)];
    const aligned = alignedRows(a, b);
    if (!aligned?.length) return whole;
    return [note("The first passages that say the same in other words:"), sideBySide(a, b, aligned), make("details", {}, make("summary", {}, "The whole texts"), whole)];
  });
}

function plainText(n) {
  if (!hasText(n)) return noTextNote(n);
  return later(async () => {
    const text = await textOf(n);
    return [excerpt(folded(tokensOf(text))), cutNote([text])];
  });
}

// `sources` are the pages that may hold parts of page `n`, in the order in which the view numbers them.
function passagesOf(n, sources) {
  if (!hasText(n) || !sources.some(hasText)) return noTextNote(n, sources[0]);
  return later(async () => {
    const [text, ...others] = await Promise.all([n, ...sources].map((ref) => (hasText(ref) ? textOf(ref) : "")));
    const draw = ({ text: passage, source }) => {
      const content = [/^\s/.test(passage) && " ", folded(tokensOf(passage))];
      return source ? make("mark", { class: `source-${source}` }, sources.length > 1 && make("sup", {}, source), content) : content;
    };
    const missing = !sources.every(hasText) && note("The report does not carry the text of every source, so some passages are not marked.");
    return [excerpt(copiedPassages(text, others).map(draw)), missing, cutNote([text, ...others])];
  });
}

// What `pages` have in common: `{pages, stretches}` of those that mostly match the first, or null if too few do.
async function findTemplate(candidates) {
  const [pages, texts, matches] = [[], [], []];
  let characters = 0;
  for (const n of candidates) {
    const text = await textOf(n);
    const tokens = tokensOf(text);
    const match = texts.length > 0 && matchTokens(texts[0], tokens);
    if (!match || match.filter((place) => place >= 0).length >= LEAST_IN_COMMON * match.length) {
      pages.push(n);
      texts.push(tokens);
      if (match) matches.push(match);
    }
    characters += text.length;
    if (characters > TEMPLATE_CHARACTERS) break;
  }
  if (pages.length < FEWEST_IN_TEMPLATE) return null;
  const stretches = stretchesOf(texts, matches);
  const common = stretches.reduce((sum, stretch) => sum + (stretch.common?.length ?? 0), 0);
  return common >= LEAST_IN_COMMON * texts[0].length ? { pages, stretches } : null;
}

// `candidates` have a different text each. Places that have the same value on every page share a number.
function templateOf(candidates, textCount) {
  if (candidates.length < FEWEST_IN_TEMPLATE) return null;
  return later(async () => {
    const template = await findTemplate(candidates);
    if (!template) return null;
    const slots = new Map();
    const clip = (value) => (value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value);
    const drawn = template.stretches.map(({ common, values }) => {
      if (common) return folded(common);
      const shown = values.map((value) => clip(value.trim()));
      const key = shown.join("\n");
      if (!slots.has(key)) slots.set(key, { label: slots.size + 1, values: shown });
      return [make("mark", { class: "slot" }, make("sup", {}, slots.get(key).label), shown[0] || "…"), !/\S$/.test(values[0]) && " "];
    });
    const extent = template.pages.length === textCount ? `all ${number(textCount)}` : `${number(template.pages.length)} of the ${number(textCount)}`;
    return section("What the pages have in common",
      lead(`From ${extent} different texts. Only the numbered places vary; they are filled in as on `, urlLink(template.pages[0]), "."),
      excerpt(drawn),
      make("h3", {}, "What each page has in those places"),
      listing({ items: [...template.pages.keys()], columns: slotColumns(template.pages, [...slots.values()]), noun: "page", pageKey: "values" }));
  });
}

function slotColumns(pages, slots) {
  const page = { heading: "Page", cell: (at) => urlLink(pages[at]) };
  if (slots.length <= SLOT_COLUMNS) {
    return [page, ...slots.map((slot) => ({ heading: `Place ${slot.label}`, cell: (at) => siteText(slot.values[at] || "–") }))];
  }
  const value = (at) => (slot) => slot.values[at] && [make("span", { class: "value" }, make("sup", {}, slot.label), siteText(slot.values[at])), " "];
  return [page, { heading: "Places", cell: (at) => slots.map(value(at)) }];
}
