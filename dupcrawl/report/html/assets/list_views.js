// The lists behind the report's numbers: URLs, groups, and copies on other sites.

const CREDITS = new Map([["none", "No credit"], ["link", "By link"], ["canonical", "By canonical"]]);
const URL_STATES = {
  duplicated: { name: "Duplicated", test: (n) => audit.words.duplicatedClasses.includes(urls.class[n]) },
  indexable: { name: "Indexable", test: (n) => isPage(n) && !urls.isNoindex[n] },
  untranslated: { name: "Untranslated", test: (n) => urls.isUntranslated[n] },
  failed: { name: "Could not be read", test: hasFailed },
};

const choicesFrom = (object, nameOf) => new Map(Object.entries(object).map(([key, value]) => [key, nameOf(value)]));

function urlsView() {
  const { classes, outcomes } = audit.words;
  const bands = Number(document.body.dataset.bands);
  const bandNames = Array.from({ length: bands }, (_, band) => `${(100 * band) / bands} to ${(100 * (band + 1)) / bands}%`);
  const filters = [
    { key: "q", label: "URL or title", test: searchFor },
    { key: "is", label: "Show", choices: choicesFrom(URL_STATES, (state) => state.name), test: (state) => URL_STATES[state].test },
    { key: "class", label: "Text", choices: choicesFrom(classes, ([name]) => name), test: (name) => (n) => urls.class[n] === name },
    findingFilter("finding", "Finding", true),
    { ...findingFilter("settled", "Dealt with", false), isOptional: true },
    { key: "outcome", label: "Answer", choices: choicesFrom(outcomes, String), test: (name) => (n) => urls.outcome[n] === name, isOptional: true },
    { key: "band", label: "Similarity", choices: choicesFrom(bandNames, String), test: (band) => (n) => urls.band[n] === Number(band), isOptional: true },
    { key: "fate", label: "Fate", choices: new Map([...new Set(allUrls().map(fateName))].sort().map((name) => [name, name])), test: (name) => (n) => fateName(n) === name },
    partFilter("pattern", "URL pattern", audit.patterns),
    { ...partFilter("parameter", "Parameter", audit.parameters), isOptional: audit.parameters.length === 0 },
    ...audit.dimensions.filter((dimension) => dimension.parts.length > 1).map(({ key, heading, parts, partOf }) => ({
      key,
      label: heading,
      choices: new Map(parts.map((name) => [name, name])),
      test: (name) => (n) => parts[partOf[n]] === name,
      isOptional: key === "type",
    })),
  ];
  const missing = audit.urlTotal - allUrls().length;
  return [
    make("h1", {}, "URLs"),
    missing > 0 && notice(`This report has room for ${number(allUrls().length)} of the ${number(audit.urlTotal)} URLs, so a list here may be shorter than the number that led to it. All are in pages.jsonl.`),
    filteredListing(filters, mostClickedFirst(allUrls()), { columns: urlColumns(), noun: "URL", copies: COPY_URLS }),
  ];
}

// `parts` are names, each with the numbers of its pages.
function partFilter(key, label, parts) {
  const test = (name) => {
    const pages = new Set(new Map(parts).get(name));
    return (n) => pages.has(n);
  };
  return { key, label, choices: new Map(parts.map(([name]) => [name, name])), test };
}

function findingFilter(key, label, wantsOpen) {
  const codesOfSets = audit.findingSets.map((set) => set.filter(([, open]) => open === wantsOpen).map(([code]) => code));
  const choices = new Map(codesOfSets.flat().map((code) => [code, audit.words.findings[code].name]).sort(([, a], [, b]) => a.localeCompare(b)));
  return { key, label, choices, test: (code) => (n) => codesOfSets[urls.findings[n]].includes(code) };
}

function tasksColumn(tasksOfItem) {
  return { heading: "Tasks", cell: (item) => separated(tasksOfItem(item).map(taskNumberLink), ", "), sortKey: (item) => firstRank(tasksOfItem(item)) };
}

const tasksOfUrl = (n) => changesOf(n).map((change) => change.task);

function urlColumns() {
  const askedCode = () => currentPlace().finding || currentPlace().settled;
  const groupLink = (group) => line(linkTo({ group: group.id }, `${kindName(group)}, ${counted(group.size, "URL")}`));
  return [
    urlColumn("URL"),
    { heading: "State", cell: (n) => [answerOf(n), askedCode() && under(evidenceOf(n, askedCode()))], sortKey: (n) => textLabel(n) ?? urls.outcome[n] },
    { heading: "Fate", cell: (n) => isPage(n) && fateLabel(n), sortKey: fateName },
    { heading: "Groups", cell: (n) => groupsOf(n).map(groupLink) },
    tasksColumn(tasksOfUrl),
    clicksColumn(),
  ];
}

function groupsInOrder() {
  const weight = (group) => group.size + (audit.hasTraffic ? clicksOf(group.members) : 0);
  const ranked = audit.groups.map((group) => ({ group, weight: weight(group) }));
  return ranked.sort((a, b) => gravity(groupSeverity(a.group)) - gravity(groupSeverity(b.group)) || b.weight - a.weight).map(({ group }) => group);
}

function groupsView() {
  const hasMember = (test) => (group) => group.members.some(test);
  const filters = [
    { key: "q", label: "URL or title", test: (typed) => hasMember(searchFor(typed)) },
    { key: "kind", label: "Kind", choices: choicesFrom(audit.words.kinds, ([name]) => name), test: (kind) => (group) => group.kind === kind },
    { key: "state", label: "State", choices: new Map([["open", "To fix"], ["settled", "Dealt with"]]), test: (state) => (group) => isOpen(group) === (state === "open") },
  ];
  return [
    make("h1", {}, "Groups of duplicates"),
    lead("A group is a set of URLs with one text, or nearly. One of them should stand for the rest."),
    groupsLeftOut(),
    filteredListing(filters, groupsInOrder(), { columns: groupColumns(), noun: "group" }),
  ];
}

function groupColumns() {
  return [
    {
      heading: "Group",
      cell: (group) => [
        linkTo({ group: group.id }, siteText(groupName(group))),
        isKeptElsewhere(group) && under("Such as ", siteText(shortUrl(group.members[0]))),
        group.keep !== null && under(isUndecided(group.keep) ? "Keep for now " : "Keep ", siteText(shortUrl(group.keep))),
      ],
      sortKey: (group) => groupName(group).toLowerCase(),
    },
    { heading: "Kind", cell: (group) => make("span", { class: "whole-word" }, groupBadge(group), " ", kindName(group)), sortKey: (group) => gravity(groupSeverity(group)) + group.kind },
    tasksColumn(tasksOf),
    { heading: "Size", isNumber: true, cell: (group) => countLink({ group: group.id }, group.size, "URL"), sortKey: (group) => -group.size },
    audit.hasTraffic && numberColumn("Clicks", (group) => clicksOf(group.members)),
  ];
}

function copiesView() {
  const inPair = (test) => (pair) => [pair.original, pair.copy].filter(isListed).some(test);
  const filters = [
    { key: "q", label: "URL or title", test: (typed) => inPair(searchFor(typed)) },
    { key: "credit", label: "Credit", choices: CREDITS, test: (credit) => (pair) => pair.credit === credit },
  ];
  const copies = { "Copy URLs": (pair) => wholeUrl(pair.copy), "Copy with the originals": (pair) => `${wholeUrl(pair.copy)}\t${wholeUrl(pair.original)}` };
  return [
    make("h1", {}, "Copies on other sites"),
    lead("Pages that share a fifth or more of their text with a page of another audited site, each with its closest original. A crawl cannot tell who wrote first, so the site that was named first counts as the original."),
    leftOutNote(audit.copyTotal - audit.copies.length),
    filteredListing(filters, audit.copies, { columns: copyColumns(), noun: "copied page", copies }),
  ];
}

function copyColumns() {
  const shares = (pair) => [pair.ofOriginal && `${percent(pair.ofOriginal)} of the original`, pair.ofCopy && `${percent(pair.ofCopy)} of the copy`];
  const evidence = (pair) => ({ view: "compare", a: wholeUrl(pair.original), b: wholeUrl(pair.copy), passages: 1 });
  return [
    urlColumn("Original", (pair) => pair.original),
    urlColumn("Copy", (pair) => pair.copy),
    { heading: "In common", cell: (pair) => linkTo(evidence(pair), shares(pair).filter(Boolean).join(", ")), sortKey: (pair) => -pair.ofOriginal },
    {
      heading: "Credit",
      sortKey: (pair) => [...CREDITS.keys()].indexOf(pair.credit),
      cell: (pair) => [badge(pair.credit === "none" ? "warning" : "pass", CREDITS.get(pair.credit)), pair.creditBack && under(`The original names it by ${pair.creditBack}.`)],
    },
    tasksColumn((pair) => tasksOfUrl(pair.copy)),
  ];
}
