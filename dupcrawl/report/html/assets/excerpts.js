// The three marked-up views of text. Their pieces are described in report/html/excerpts.py.

const askExplain = (...urls) =>
  note("To see all of the text, run ", make("code", {}, `dupcrawl explain DIR ${urls.map(quoted).join(" ")}`));
const quoted = (url) => `'${whole(url).replaceAll("'", "'\\''")}'`;
const ending = (excerpt, ...urls) => excerpt.is_cut && [note("This shows only the beginning."), urls.length > 0 && askExplain(...urls)];

function flowing(excerpt, mark) {
  const draw = (piece) =>
    typeof piece === "number" ? make("span", { class: "fold" }, `[${counted(piece, "more word")}] `)
    : typeof piece === "string" ? piece
    : mark(piece);
  return make("div", { class: "excerpt", dir: "auto" }, excerpt.pieces.map(draw));
}

const marked = (tag, attributes, text, ...before) =>
  text && [make(tag, attributes, before, text.trimEnd()), text.endsWith(" ") && " "];

function diffView(diff) {
  const grid = make("div", { class: "excerpt diff" }, [diff.left, diff.right].map((url) => make("strong", {}, link(url))));
  let sides = null;
  for (const piece of diff.pieces) {
    if (typeof piece === "number") {
      grid.append(make("div", { class: "fold" }, `${counted(piece, "word")} the same`));
      sides = null;
      continue;
    }
    // A fresh row now and then keeps the two sides level.
    if (!sides || (typeof piece === "string" && sides.some((side) => side.textContent.length > 600))) {
      sides = [make("div", { dir: "auto" }), make("div", { dir: "auto" })];
      grid.append(...sides);
    }
    sides.forEach((side, at) =>
      side.append(...present([typeof piece === "string" ? piece : marked(at ? "ins" : "del", {}, piece[at])])));
  }
  return [grid, ending(diff, diff.left, diff.right)];
}

function farmView(farm) {
  const slot = (values) => [make("mark", { class: "slot" }, values.map((value) => value || "(nothing)").join(" | ")), " "];
  return [
    make("h4", {}, "The text these pages have in common"),
    note(`From ${farm.pages} of the pages. Only the marked places vary.`),
    flowing(farm, slot),
    ending(farm),
  ];
}

function passagesView(passages, url, isNumbered) {
  if (!passages) return askExplain(url);
  const passage = ([text, source]) => marked("mark", { class: `source-${source}` }, text, isNumbered && make("sup", {}, source));
  return [flowing(passages, passage), ending(passages, url)];
}
