// The audit's data, as report/html/dataset.py lays it out, and the ways to look things up in it.
// A `ref` is a URL's number, or the URL itself if the report does not list it.

let audit, urls;
const textBlocks = new Map();

async function readBlock(id) {
  const element = byId(id);
  if (element.type === "application/json") return JSON.parse(element.textContent);
  const binary = atob(element.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

async function loadAudit() {
  const [data, textIndex] = await Promise.all([readBlock("data"), readBlock("text-index")]);
  const blockOfText = new Map(textIndex.blocks.flatMap((texts, block) => texts.map((text) => [text, block])));
  urls = data.urls;
  audit = { ...data, textIndex, blockOfText, sitemaps: new Set(data.sitemaps) };
  audit.tasks.forEach((task, at) => (task.rank = at + 1));
}

function once(compute) {
  let value;
  return () => (value ??= compute());
}

function gather(entries) {
  const lists = new Map();
  for (const [key, value] of entries) lists.get(key)?.push(value) ?? lists.set(key, [value]);
  return lists;
}

const isListed = (ref) => typeof ref === "number";
const allUrls = once(() => urls.address.map((_, n) => n));
const titleOf = (ref) => (isListed(ref) ? urls.title[ref] : "");
const canonicalOf = (n) => (urls.canonical[n] === true ? n : urls.canonical[n]);
const isPage = (n) => urls.outcome[n] === "page";
const hasFailed = (n) => ["http_error", "failed", "too_large"].includes(urls.outcome[n]);
const findingsOf = (n) => audit.findingSets[urls.findings[n]].map(([code, isOpen]) => ({ code, isOpen, ...audit.words.findings[code] }));

function wholeUrl(ref) {
  const address = isListed(ref) ? urls.address[ref] : ref;
  return address.startsWith("/") ? audit.origin + address : address;
}

// What the tasks ask of each URL: `{task, n, kept, steps}`, for a task's own URLs and then for the related ones.
function changesIn(task) {
  task.changes ??= [...task.members, ...task.related].map((n, at) => ({ task, n, kept: task.kept[at] ?? null, steps: task.steps[at] }));
  return task.changes;
}

const changesByUrl = once(() => gather(audit.tasks.flatMap(changesIn).map((change) => [change.n, change])));
const changesOf = (n) => changesByUrl().get(n) ?? [];
const groupsByUrl = once(() => gather(audit.groups.flatMap((group) => group.members.map((n) => [n, group]))));
const groupsOf = (n) => groupsByUrl().get(n) ?? [];
const isOpen = (group) => group.settled === null;
const goes = (n) => audit.words.going.includes(urls.ending[n]);
const copiesByUrl = once(() => gather(audit.copies.flatMap((pair) => [[pair.original, pair], [pair.copy, pair]])));
const clicksOf = (members) => members.reduce((sum, n) => sum + urls.clicks[n], 0);

function mostClickedFirst(items, numberOf = (n) => n) {
  return audit.hasTraffic ? [...items].sort((a, b) => urls.clicks[numberOf(b)] - urls.clicks[numberOf(a)]) : items;
}

const hasText = (ref) => isListed(ref) && audit.blockOfText.has(urls.text[ref]);

async function textOf(n) {
  const block = audit.blockOfText.get(urls.text[n]);
  if (!textBlocks.has(block)) textBlocks.set(block, readBlock(`texts-${block}`));
  return (await textBlocks.get(block))[urls.text[n]];
}

// People paste URLs with a fragment, with or without escapes, and without their scheme.
const unescaped = (text) => (text.includes("%") ? text.replace(/(%[0-9a-f]{2})+/gi, decoded) : text);
const withoutFragment = (text) => text.trim().replace(/^(\S*\/\S*?)#.*/, "$1");
const loosely = (url) => unescaped(url).toLowerCase().replace(/^https?:\/\/(www\.)?|\/?(\?.*)?$/g, "");
const byAddress = once(() => new Map(allUrls().map((n) => [wholeUrl(n), n])));
const byUnescaped = once(() => new Map(allUrls().map((n) => [unescaped(wholeUrl(n)), n])));

function spellingsOf(typed) {
  const text = withoutFragment(typed);
  const whole = /^(https?:)?\//i.test(text) ? [text] : [`https://${text}`, `http://${text}`];
  const parsed = audit.origins.flatMap((origin) => whole.filter((url) => URL.canParse(url, origin)).map((url) => new URL(url, origin).href));
  return [text, ...parsed];
}

// The number of the URL that someone typed or pasted, or undefined.
function findUrl(typed) {
  const spellings = spellingsOf(typed);
  const exact = spellings.find((url) => byAddress().has(url));
  if (exact) return byAddress().get(exact);
  return spellings.map((url) => byUnescaped().get(unescaped(url))).find(isListed);
}

// Why the audit has no row for a URL that it knew of, or undefined.
function whyUnchecked(typed) {
  if (spellingsOf(typed).some((url) => audit.sitemaps.has(url))) return "It is a sitemap, which was read for the URLs that it lists.";
  const wanted = spellingsOf(typed).map(unescaped);
  const url = Object.keys(audit.unchecked).find((known) => wanted.includes(unescaped(known)));
  return url && audit.sentences[audit.unchecked[url]];
}

function otherSpellings(typed) {
  const wanted = spellingsOf(typed).map(loosely);
  return allUrls().filter((n) => wanted.includes(loosely(wholeUrl(n))));
}

const searchTexts = once(() => allUrls().map((n) => `${unescaped(wholeUrl(n))} ${urls.title[n]}`.toLowerCase()));

// A test of whether a URL's address or title has every word that was typed.
function searchFor(typed) {
  const words = unescaped(withoutFragment(typed)).toLowerCase().split(/\s+/);
  const [texts, pasted] = [searchTexts(), /[/.]/.test(typed) && findUrl(typed)];
  return (n) => n === pasted || words.every((word) => texts[n].includes(word));
}
