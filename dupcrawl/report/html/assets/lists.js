// The searchable lists: groups, shared text, copies on other sites, and each finding's URLs.

function clusterEntry(cluster) {
  const tone = cluster.handled ? "pass" : cluster.kind === "exact" ? "critical" : "warning";
  const name = [make("bdi", {}, cluster.members[0][1] || "Untitled page"), aside(named(cluster.preferred))];
  const figure = [counted(cluster.size, "URL"), cluster.kind === "exact" && aside(cluster.causes.join(", "))];
  return entry(badge(tone, cluster.kind === "exact" ? "Exact" : "Near"), name, figure, () => clusterBody(cluster));
}

function clusterBody(cluster) {
  const isNear = cluster.kind === "near";
  const headings = ["URL", "Canonical", "Indexable", "Links to it", ...(isNear ? ["Closest match"] : [])];
  const cells = ([url, title, canonical, indexable, inlinks, similarity]) => [
    [link(url), " ", url === cluster.preferred && make("span", { class: "tag" }, "preferred"), title !== cluster.members[0][1] && aside(title)],
    canonical === true ? "itself" : canonical ? link(canonical) : "none",
    indexable ? "yes" : "no",
    number(inlinks),
    ...(isNear ? [percent(similarity)] : []),
  ];
  const { diff, farm, members } = cluster;
  const comparison = diff && make("details", { class: "aside compare" },
    make("summary", {}, `Compare two of the pages word by word (${percent(diff.similarity)} similar)`), diffView(diff));
  return [
    cluster.handled && paragraph(make("strong", {}, "No action needed. "), cluster.handled),
    paragraph(make("strong", {}, "Preferred URL: "), link(cluster.preferred), " ", make("span", { class: "quiet" }, cluster.because)),
    cluster.unverified && note("The canonical ", link(cluster.unverified), " was not fetched, and is taken on trust."),
    table(headings, matchesFirst(members), cells, "URL"),
    omission(cluster.size - members.length, "URL", "clusters.jsonl"),
    farm && farmView(farm),
    isNear && (comparison || askExplain(members[0][0], members[1][0])),
  ];
}

// What was searched for should not hide behind "Show more".
function matchesFirst(members) {
  const matches = searchIn(document.getElementById("clusters"));
  const isMatch = ([url, title]) => matches(`${whole(url)} ${title}`);
  return [...members.filter(isMatch), ...members.filter((member) => !isMatch(member))];
}

function sharedEntry(page) {
  const source = ([url, share], at) =>
    make("li", {}, make("mark", { class: `source-${at + 1}` }, at + 1), " ", link(url), ` holds ${percent(share)} of this page`);
  return entry(badge("", percent(page.ratio)), [make("bdi", {}, page.title || "Untitled page"), aside(named(page.url))], "", () => [
    paragraph(`${percent(page.ratio)} of `, link(page.url), " also appears on other pages, chiefly these:"),
    make("ul", { class: "sources" }, page.sources.map(source)),
    passagesView(page.passages, page.url, true),
  ]);
}

function copyEntry(copy) {
  const [tone, label, sentence] = {
    canonical: ["pass", "Canonical", "The copy names the original as canonical."],
    link: ["", "Link", "The copy links to the original, but does not name it as canonical."],
    none: ["warning", "No credit", "The copy neither links to the original nor names it as canonical."],
  }[copy.credit ?? "none"];
  const shares = present([
    copy.of_original && `${percent(copy.of_original)} of the original`,
    copy.of_copy && `${percent(copy.of_copy)} of the copy`,
  ]);
  const name = [make("span", { class: "url" }, whole(copy.original)), aside(`copied at ${whole(copy.copy)}`)];
  return entry(badge(tone, label), name, [shares[0], shares[1] && aside(shares[1])], () => [
    paragraph(sentence, copy.credit_back && ` The original points to the copy by ${copy.credit_back}.`),
    paragraph("Marked is the text of ", link(whole(copy.original)), " that also appears on ", link(whole(copy.copy)), "."),
    passagesView(copy.passages, copy.original, false),
  ]);
}

// Every word must occur, in either spelling of a URL.
function searchIn(section) {
  const decoded = (word) => {
    try {
      return decodeURI(word).toLowerCase();
    } catch {
      return word;
    }
  };
  const words = section.querySelector("input").value.toLowerCase().split(/\s+/).map((word) => [word, decoded(word)]);
  return (text) => words.every((spellings) => spellings.some((word) => text.toLowerCase().includes(word)));
}

function searchable(id, listing, textOf, show) {
  const section = document.getElementById(id);
  if (!section) return;
  const texts = listing.entries.map((item) => textOf(item).toLowerCase());
  const chosen = (name) => section.querySelector(`[name=${name}]`).value;
  function update() {
    const matches = searchIn(section);
    show(listing.entries.filter((_, at) => matches(texts[at])), chosen, section);
  }
  section.querySelector(".filters").addEventListener("input", update);
  section.querySelector(".filters").hidden = !listing.entries.length;
  update();
}

// The status line stays in place, so that screen readers announce its changes.
function fillList(holder, status, items, draw, noun, ...after) {
  const line = holder.firstChild ?? holder.appendChild(make("p", { class: "quiet", role: "status" }));
  line.textContent = status;
  while (line.nextSibling) line.nextSibling.remove();
  holder.append(...present([paged(make("div", {}), items, draw, 15, noun), after]));
}

function showClusters(found, chosen, section) {
  const [kind, cause] = [chosen("kind"), chosen("cause")];
  found = found.filter((cluster) => (!kind || cluster.kind === kind) && (!cause || cluster.causes.includes(cause)));
  const [open, handled] = [found.filter((cluster) => !cluster.handled), found.filter((cluster) => cluster.handled)];
  const isFiltered = found.length < data.clusters.entries.length;
  const status = open.length ? `${counted(open.length, "group")} to fix` : isFiltered ? "No group to fix matches." : "No group needs fixing.";
  const isPartlyListed = isFiltered && data.clusters.entries.some((cluster) => cluster.size > cluster.members.length);
  fillList(section.querySelector("#open"), status, open, clusterEntry, "group",
    omission(data.clusters.omitted, "group", "clusters.jsonl"),
    isPartlyListed && note("The largest groups are listed and searched only in part. All their URLs are in clusters.jsonl."));
  const folded = section.querySelector("#handled");
  folded.hidden = !handled.length;
  folded.firstChild.textContent = `${counted(handled.length, "group")} already handled`;
  fillList(folded.lastChild, "", handled, clusterEntry, "group");
}

function offerCauses() {
  const counts = new Map();
  for (const cause of data.clusters.entries.flatMap((cluster) => cluster.causes)) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 50);
  document.querySelector("[name=cause]").append(...commonest.map(([cause]) => make("option", { value: cause }, cause)));
}

offerCauses();
// Exact groups are the graver; within a kind the largest stay first.
data.clusters.entries.sort((a, b) => a.kind.localeCompare(b.kind));
searchable("clusters", data.clusters,
  (cluster) => [cluster.id, whole(cluster.preferred), ...cluster.members.map(([url, title]) => `${whole(url)} ${title}`)].join(" "),
  showClusters);
searchable("shared", data.shared, (page) => `${whole(page.url)} ${page.title}`, (found, _, section) =>
  fillList(section.querySelector(".list"), counted(found.length, "page"), found, sharedEntry, "page",
    omission(data.shared.omitted, "page", "pages.jsonl")));
searchable("copies", data.copies, (copy) => `${whole(copy.original)} ${whole(copy.copy)}`, (found, chosen, section) => {
  found = found.filter((copy) => !chosen("credit") || chosen("credit") === (copy.credit ?? "none"));
  fillList(section.querySelector(".list"), counted(found.length, "pair") + " of pages", found, copyEntry, "pair",
    omission(data.copies.omitted, "pair", "pages.jsonl"));
});

for (const details of document.querySelectorAll("[data-code]")) {
  const { entries, omitted } = data.findings[details.dataset.code];
  const cells = ({ url, facts }) => [link(url), make("bdi", {}, facts.join(" · "))];
  fillOnOpening(details, () => [
    entries.length ? table(["URL", "Evidence"], entries, cells, omitted ? "example" : "URL") : !omitted && paragraph("None of these needs action."),
    omission(omitted, "URL", "pages.jsonl"),
    note("Its code in the files is ", make("code", {}, details.dataset.code), "."),
  ]);
}

// Paper cannot be clicked, so what needs fixing is printed unfolded.
const unfoldedForPrint = [];
addEventListener("beforeprint", () => {
  for (const selector of ["#first details, #open .entry", "#open .compare"]) {
    for (const details of document.querySelectorAll(selector)) {
      details.fill?.();
      if (!details.open) unfoldedForPrint.push(details);
      details.open = true;
    }
  }
});
addEventListener("afterprint", () => unfoldedForPrint.splice(0).forEach((details) => (details.open = false)));
