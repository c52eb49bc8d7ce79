// Lines up texts word by word. Words that occur once in each text anchor the rest, as in a patience diff.

const UNSPACED = "\\u0e00-\\u0fff\\u1000-\\u109f\\u1780-\\u17ff\\u3005-\\u3007\\u3040-\\u30ff\\u31f0-\\u31ff\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\uff66-\\uff9f\\u{20000}-\\u{323af}";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}_])`;
const WORD = new RegExp(`[${UNSPACED}]|${LETTER}+`, "gu");
const TOKEN = new RegExp(`(?:${LETTER}+(?:[.,'’]${LETTER}+)*|\\S)\\s*`, "gu");
const UNSPACED_WORD = new RegExp(`^[${UNSPACED}]`, "u");
const ANCHOR_WIDTHS = [1, 4, 16];
const SMALL_GAP = 2500; // in pairs of words
const LARGEST_GAP = 1_000_000;
const DEEPEST_MATCH = 8;
const SHORTEST_MOVED = 8; // in tokens

// Words and punctuation marks, each with the space after it, so that joining them gives the text back.
const tokensOf = (text) => text.match(TOKEN) ?? [];

// For each token of `a`, the place of the one that stands for it in `b`, or -1. The places rise.
function matchTokens(tokensA, tokensB) {
  const [a, b] = [tokensA, tokensB].map((tokens) => tokens.map((token) => token.trimEnd()));
  const places = new Int32Array(a.length).fill(-1);

  function match(i, endA, j, endB, depth) {
    while (i < endA && j < endB && a[i] === b[j]) places[i++] = j++;
    while (i < endA && j < endB && a[endA - 1] === b[endB - 1]) places[--endA] = --endB;
    const size = (endA - i) * (endB - j);
    if (size === 0 || depth > DEEPEST_MATCH) return;
    const [left, right] = [a.slice(i, endA), b.slice(j, endB)];
    const anchors = size > SMALL_GAP ? anchorsOf(left, right) : [];
    if (anchors.length === 0) {
      if (size <= LARGEST_GAP) for (const [x, y] of commonSubsequence(left, right)) places[i + x] = j + y;
      return;
    }
    let [fromA, fromB] = [i, j];
    for (const [x, y] of anchors) {
      match(fromA, i + x, fromB, j + y, depth + 1);
      places[i + x] = j + y;
      [fromA, fromB] = [i + x + 1, j + y + 1];
    }
    match(fromA, endA, fromB, endB, depth + 1);
  }

  match(0, a.length, 0, b.length, 0);
  return places;
}

function anchorsOf(a, b) {
  for (const width of ANCHOR_WIDTHS) {
    const inB = singleRuns(b, width);
    const pairs = [...singleRuns(a, width)].map(([run, at]) => [at, inB.get(run)]).filter(([x, y]) => x >= 0 && y >= 0);
    if (pairs.length > 0) return longestRising(pairs);
  }
  return [];
}

// Where each run of `width` words begins, or -1 if it occurs again.
function singleRuns(words, width) {
  const starts = new Map();
  for (let at = 0; at + width <= words.length; at++) {
    const run = width === 1 ? words[at] : words.slice(at, at + width).join(" ");
    starts.set(run, starts.has(run) ? -1 : at);
  }
  return starts;
}

function longestRising(pairs) {
  const ends = []; // of the best chain of each length
  for (const pair of pairs) {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle].pair[1] < pair[1]) low = middle + 1;
      else high = middle;
    }
    ends[low] = { pair, before: ends[low - 1] };
  }
  const chain = [];
  for (let link = ends.at(-1); link; link = link.before) chain.push(link.pair);
  return chain.reverse();
}

function commonSubsequence(a, b) {
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let x = a.length - 1; x >= 0; x--) {
    for (let y = b.length - 1; y >= 0; y--) {
      lengths[x][y] = a[x] === b[y] ? lengths[x + 1][y + 1] + 1 : Math.max(lengths[x + 1][y], lengths[x][y + 1]);
    }
  }
  const pairs = [];
  for (let x = 0, y = 0; x < a.length && y < b.length; ) {
    if (a[x] === b[y]) pairs.push([x++, y++]);
    else if (lengths[x + 1][y] >= lengths[x][y + 1]) x++;
    else y++;
  }
  return pairs;
}

// For each token, whether it is part of a passage that the other text has too, wherever that stands.
function alsoIn(tokens, others) {
  const runsOf = (all) => all.map((_, at) => at + SHORTEST_MOVED <= all.length && all.slice(at, at + SHORTEST_MOVED).join("").trimEnd());
  const held = new Set(runsOf(others));
  const isHeld = new Uint8Array(tokens.length);
  runsOf(tokens).forEach((run, at) => run && held.has(run) && isHeld.fill(1, at, at + SHORTEST_MOVED));
  return isHeld;
}

// Two different passages that have moved share a word here and there by chance. Such matches are dropped.
function withoutStrays(places, isMoved) {
  const kept = places.slice();
  for (let start = 0, end = 1; start < places.length; end++) {
    if (places[end - 1] >= 0 && places[end] === places[end - 1] + 1) continue;
    for (let at = start; at < end && end - start < SHORTEST_MOVED; at++) if (isMoved[0][at] && isMoved[1][places[at]]) kept[at] = -1;
    start = end;
  }
  return kept;
}

// Several texts as stretches: `{common}` holds tokens that all have, and `{values, from, to}` what each has in between.
// `matches` has `matchTokens` of the first text with each of the others.
function stretchesOf(texts, matches) {
  const stretches = [];
  let from = texts.map(() => 0);
  const [first] = texts;
  for (let at = 0; at <= first.length; at++) {
    const places = at < first.length ? [at, ...matches.map((match) => match[at])] : texts.map((text) => text.length);
    if (places.includes(-1)) continue;
    if (places.some((place, n) => place > from[n])) {
      stretches.push({ values: texts.map((text, n) => text.slice(from[n], places[n]).join("")), from, to: places });
    }
    if (at < first.length) {
      if (!stretches.at(-1)?.common) stretches.push({ common: [] });
      stretches.at(-1).common.push(first[at]);
    }
    from = places.map((place) => place + 1);
  }
  return stretches;
}

// The phrases that the audit compares, with their places. A character of a script without spaces is half a word.
function* phrasesOf(text) {
  const size = Number(document.body.dataset.shingleSize);
  const words = [...text.matchAll(WORD)];
  const weights = words.map(([word]) => (UNSPACED_WORD.test(word) ? 0.5 : 1));
  for (let first = 0; first < words.length; first++) {
    let [end, weight] = [first, 0];
    while (end < words.length && weight < size) weight += weights[end++];
    if (weight < size) return;
    const last = words[end - 1];
    yield { phrase: words.slice(first, end).map(([word]) => word).join(" "), start: words[first].index, end: last.index + last[0].length };
  }
}

// A text as `{text, source}` in turn, where `source` counts from 1 for the first of `sources` that has it, else is 0.
function copiedPassages(text, sources) {
  const held = sources.map((source) => new Set(Array.from(phrasesOf(source), ({ phrase }) => phrase)));
  const holders = new Uint8Array(text.length);
  const phrases = [...phrasesOf(text)];
  for (let source = held.length; source > 0; source--) {
    for (const { phrase, start, end } of phrases) if (held[source - 1].has(phrase)) holders.fill(source, start, end);
  }
  const passages = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    if (holders[end] === holders[start]) continue;
    passages.push({ text: text.slice(start, end), source: holders[start] });
    start = end;
  }
  return passages;
}
