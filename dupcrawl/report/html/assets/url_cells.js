// The things that views say about a URL, a task or a group in passing, each as a link to its own view.

const LONGEST_URL_SHOWN = 300;

// Letters are unescaped, but nothing that could hide or reorder text.
function shortUrl(ref) {
  const whole = wholeUrl(ref);
  const path = whole.startsWith(`${audit.origin}/`) ? whole.slice(audit.origin.length) : whole;
  const letters = (escapes) => (/^[\p{L}\p{M}\p{N}]+$/u.test(decoded(escapes)) ? decoded(escapes) : escapes);
  const shown = path.replace(/(%[89A-F][0-9A-F])+/g, letters);
  if (shown === "/") return "/ (home page)";
  return shown.length > LONGEST_URL_SHOWN ? `${shown.slice(0, LONGEST_URL_SHOWN)}…` : shown;
}

// A sitemap has no view, so its link leads to the site.
function urlLink(ref) {
  const place = audit.sitemaps.has(ref) ? { href: ref, target: "_blank" } : { href: addressOf({ url: wholeUrl(ref) }) };
  return make("a", { class: "url", ...place }, siteText(breakable(shortUrl(ref))));
}

const titledUrl = (ref) => [urlLink(ref), titleOf(ref) && under(siteText(titleOf(ref)))];
const taskLink = (task) => linkTo({ task: task.task_id }, `${task.rank}. `, withAddresses(task.titleParts));
const taskNumberLink = (task) => make("a", { href: addressOf({ task: task.task_id }), title: task.title, class: "whole-word" }, `Task ${task.rank}`);
const kindName = (group) => audit.words.kinds[group.kind][0];
const groupName = (group) => titleOf(group.keep) || titleOf(group.members[0]) || shortUrl(group.keep ?? group.members[0]);

function liveLink(url, label) {
  return /^https?:\/\//i.test(url) && make("a", { href: url, target: "_blank" }, label);
}

// A sentence, with each URL in it that the audit knows as a link.
function withLinks(sentence) {
  const isKnown = (url) => byAddress().has(url) || audit.sitemaps.has(url) || Object.hasOwn(audit.unchecked, url);
  return sentence.split(/(https?:\/\/[^\s"]+)/).map((part, at) => {
    if (at % 2 === 0) return part;
    const url = [part, part.replace(/[.,:;)]$/, "")].find(isKnown);
    return url ? [urlLink(byAddress().get(url) ?? url), part.slice(url.length)] : part;
  });
}

const groupSeverity = (group) => (isOpen(group) ? ({ exact: "CRITICAL", rewritten: "NOTICE" }[group.kind] ?? "WARNING") : null);
const gravity = (severity) => ["CRITICAL", "WARNING", "NOTICE", null].indexOf(severity);

// How a URL ends up: as a sentence, and as a label for tables.
function fateSentence(n) {
  const [before, after] = audit.words.endings[urls.ending[n]][1].split("{}");
  return [before, after !== undefined && [urlLink(urls.target[n]), after]];
}

const fateName = (n) => audit.words.endings[urls.ending[n]][0];
const fateLabel = (n) => (urls.ending[n] === "kept" ? badge("pass", fateName(n)) : fateName(n));

// A page that holds another site's text among much of its own has no finding of its own.
const textLabel = (n) => (urls.class[n] === "unique" && copiesByUrl().has(n) ? "Text also on another site" : urls.label[n]);
// Nor is such a page drawn in the green of a unique one.
const textTone = (n) => (textLabel(n) === audit.words.classes[urls.class[n]][0] ? urls.class[n] : "shared");

function groupBadge(group) {
  return isOpen(group) ? severityBadge(groupSeverity(group)) : badge("pass", "Dealt with");
}

function answerOf(n) {
  const status = urls.status[n];
  switch (urls.outcome[n]) {
    case "page":
      return make("span", { class: `dot ${textTone(n)}` }, textLabel(n));
    case "redirect":
      return [`Redirects (${status})`, urls.location[n] !== null && [" to ", urlLink(urls.location[n])]];
    case "http_error":
      return badge("critical", `Error ${status}`);
    case "not_html":
      return "A file, not a page";
    case "blocked":
      return "Blocked by robots.txt";
    default:
      return [badge("critical", audit.words.outcomes[urls.outcome[n]]), urls.error[n] && under(urls.error[n])];
  }
}

// What a page tells search engines today, and what is wrong with that.
function signalsOf(n) {
  const canonical = canonicalOf(n);
  const faults = findingsOf(n).filter((found) => found.code.startsWith("canonical_") && found.isOpen && found.severity !== "NOTICE");
  let named = ["Canonical: ", canonical !== null && urlLink(canonical)];
  if (canonical === null) named = "No canonical";
  if (canonical === n) named = "Canonical: itself";
  return [line(named), urls.isNoindex[n] === 1 && line("Noindex"), faults.map((fault) => line(badge("warning", fault.name)))];
}

// Which reference a step changes, into what, and where. `keep` is the URL to keep, if the view shows one.
function stepDetails(step, change, keep) {
  const target = step.target === true ? change.kept : step.target;
  const more = step.places && step.placeCount - step.places.length;
  return [
    "url" in step && under("Link: ", urlLink(step.url), "target" in step && [" → ", urlLink(target)]),
    !("url" in step) && "target" in step && target !== change.n && target !== keep && under("URL to keep: ", urlLink(target)),
    step.places && under("On: ", separated(step.places.map(urlLink), ", "), more > 0 && ` and ${number(more)} more, all in fixes.csv`),
  ];
}

function stepsOf(change, keep) {
  if (change.steps.length === 0) return line(change.task.action);
  const byAdvice = gather(change.steps.map((step) => [step.advice, step]));
  return [...byAdvice].map(([advice, steps]) => line(audit.sentences[advice], steps.map((step) => stepDetails(step, change, keep))));
}

const urlColumn = (heading, numberOf = (n) => n) => ({ heading, cell: (item) => titledUrl(numberOf(item)), sortKey: (item) => wholeUrl(numberOf(item)) });
const numberColumn = (heading, valueOf) => ({ heading, isNumber: true, cell: (item) => number(valueOf(item)), sortKey: (item) => -valueOf(item) });
const clicksColumn = (numberOf = (n) => n) => audit.hasTraffic && numberColumn("Clicks", (item) => urls.clicks[numberOf(item)]);
const firstRank = (tasks) => Math.min(audit.tasks.length + 1, ...tasks.map((task) => task.rank));
