// One URL: what it answered, what to do on it, and the groups and findings behind that.

function urlView(place) {
  const n = findUrl(place.url);
  if (n === undefined) return unknownUrlView(place.url);
  const [changes, groups, findings] = [changesOf(n), groupsOf(n), findingsOf(n)];
  return [
    make("p", { class: "trail" }, linkTo({ view: "urls" }, "All URLs"), liveLink(wholeUrl(n), "Open on the site ↗")),
    make("h1", {}, siteText(urls.title[n] || shortUrl(n))),
    make("p", { class: "url address" }, siteText(wholeUrl(n))),
    make("p", { class: "fate" }, fateSentence(n), changes.length === 0 && isPage(n) && " No task changes it."),
    make("p", { class: "marks" }, quiet("Today"), make("span", {}, answerOf(n))),
    changes.length > 0 && section("What to do", changes.map((change) => make("div", { class: "brief" },
      make("p", { class: "marks" }, severityBadge(change.task.severity), taskLink(change.task)), stepsOf(change)))),
    linkingPages(n),
    groups.length > 0 && section("Its groups", table(groupColumns(), groups)),
    sharedText(n),
    copiesOf(n),
    findings.length > 0 && section("Findings", table(findingColumns(n), findings)),
    section("About this URL", urlFacts(n)),
  ];
}

function linkingPages(n) {
  const pages = audit.linkingPages[n];
  if (!pages?.length) return null;
  const more = urls.inlinks[n] - pages.length;
  return section("Pages that link to it",
    make("ul", { class: "notes" }, pages.map((page) => make("li", {}, urlLink(page)))), more > 0 && note(`And ${counted(more, "more page")}.`));
}

function unknownUrlView(url) {
  const [similar, reason] = [otherSpellings(url), whyUnchecked(url)];
  const containing = allUrls().filter(searchFor(url)).length;
  const isWhole = audit.urlTotal === allUrls().length;
  return [
    make("h1", {}, reason ? "This URL is not among the audited pages" : isWhole ? "This URL was not checked" : "This URL is not in the report"),
    make("p", { class: "url address" }, siteText(url)),
    reason && make("p", { class: "fate" }, reason),
    lead(!reason && ["That says nothing for or against it. It may be on another site, have no link to it, or be among ",
      linkTo({ view: "coverage" }, "what was skipped or cut off"), ". "], liveLink(url, "Open it ↗")),
    containing > 0 && paragraph("It is part of ", countLink({ view: "urls", q: url }, containing, "checked URL"), "."),
    similar.length > 0 && section("Other spellings that were checked", listing({ items: similar, columns: urlColumns(), noun: "URL" })),
  ];
}

function urlFacts(n) {
  const closest = urls.closest[n];
  const ofPages = isPage(n) && {
    "Tells search engines": signalsOf(n),
    "Page type": urls.isListing[n] ? "Listing" : "Content page",
    Language: urls.language[n],
    Text: counted(urls.words[n], "word"),
    "Closest page": closest !== null && [urlLink(closest), " ", linkTo({ view: "compare", a: wholeUrl(closest), b: wholeUrl(n) }, `(${percent(urls.similarity[n])} similar)`)],
  };
  const kept = audit.tasks.filter((task) => task.kept.includes(n));
  return factList({
    Status: urls.status[n] && String(urls.status[n]),
    ...ofPages,
    [urls.ending[n].startsWith("undecided") ? "For now, kept in" : "The URL to keep in"]: kept.length > 0 && kept.map((task) => line(taskLink(task))),
    "Links to it": `From ${counted(urls.inlinks[n], "page")}`,
    "In a sitemap": urls.isInSitemap[n] ? "Yes" : "No",
    Traffic: audit.hasTraffic && `${counted(urls.clicks[n], "click")}, ${counted(urls.impressions[n], "impression")}`,
  });
}

function evidenceOf(n, code) {
  const facts = audit.evidence[`${n} ${code}`];
  if (facts === null) return quiet("The details did not fit into this report, and are in pages.jsonl.");
  if (facts) return facts.map((fact) => line(withLinks(fact[0].toUpperCase() + fact.slice(1))));
  const borrowed = code === "shared_content" && audit.sources[n];
  return borrowed && line(`${percent(borrowed.share)} of its text is also on `, separated(borrowed.pages.map((page) => urlLink(page.url)), ", "));
}

function findingColumns(n) {
  const name = (found) => linkTo({ view: "urls", [found.isOpen ? "finding" : "settled"]: found.code }, found.name);
  return [
    { heading: "Finding", cell: (found) => [found.isOpen ? severityBadge(found.severity) : badge("pass", "Dealt with"), " ", name(found)] },
    { heading: "What was found", cell: (found) => [line(found.meaning), quiet(evidenceOf(n, found.code))] },
  ];
}

function sharedText(n) {
  const borrowed = audit.sources[n];
  if (!borrowed) return null;
  const source = (page, at) => make("li", {}, make("mark", { class: `source-${at + 1}` }, at + 1), " ", urlLink(page.url), ` has ${percent(page.share)} of it`);
  return section("Where else its text stands",
    lead(`${percent(borrowed.share)} of this page’s text is also on pages outside its own groups.`),
    make("ol", { class: "sources" }, borrowed.pages.map(source)),
    passagesOf(n, borrowed.pages.map((page) => page.url)));
}

function copiesOf(n) {
  const pairs = copiesByUrl().get(n) ?? [];
  return pairs.length > 0 && section("On other sites", listing({ items: pairs, columns: copyColumns(), noun: "copied page" }));
}
