// A group: the URL to keep, what to do on each member, and the texts that show why they belong together.

const MEMBERS_ON_A_PAGE = 12; // few, so that the texts below are within reach

function groupView(place) {
  const group = audit.groups.find((one) => one.id === place.group);
  if (!group) return missingView("This report has no such group", groupsLeftOut());
  const tasks = tasksOf(group);
  const kept = new Set(group.kept);
  const members = mostClickedFirst(group.members);
  const keptFirst = [...members.filter((n) => kept.has(n)), ...members.filter((n) => !kept.has(n))];
  return [
    make("p", { class: "trail" }, linkTo({ view: "groups" }, "All groups"), quiet(kindName(group))),
    make("h1", {}, siteText(groupName(group))),
    make("p", { class: "marks" }, groupBadge(group), make("span", {}, audit.words.kinds[group.kind][1])),
    make("div", { class: "brief" }, factList({
      "URL to keep": group.keep !== null && [urlLink(group.keep), under(audit.sentences[group.because])],
      "No change needed": !isOpen(group) && audit.sentences[group.settled],
      "Not checked": group.unverified.length > 0 && ["The canonical ", urlLink(group.unverified[0]), " was not fetched, and is taken to work."],
      [tasks.length === 1 ? "Task" : "Tasks"]: tasks.length > 0 && tasks.map((task) => line(taskLink(task))),
    })),
    listing({ items: keptFirst, total: group.size, columns: memberColumns(group, kept), noun: "URL", copied: wholeUrl, pageLength: MEMBERS_ON_A_PAGE }),
    group.kind === "exact" ? section("Their text", plainText(group.members[0])) : differences(group, keptFirst, place),
  ];
}

const tasksOf = (group) => [...new Set(group.members.flatMap(changesOf).map((change) => change.task))].sort((a, b) => a.rank - b.rank);
const groupsLeftOut = () => leftOutNote(audit.groupTotal - audit.groups.length);

function memberColumns(group, kept) {
  const placeOf = new Map(group.members.map((n, at) => [n, at]));
  function closest(n) {
    const [partner, similarity] = [group.partners[placeOf.get(n)], group.similarities[placeOf.get(n)]];
    const address = addressOf({ view: "compare", a: wholeUrl(partner), b: wholeUrl(n) });
    return make("a", { href: address, title: `Compare with ${shortUrl(partner)}` }, percent(similarity));
  }
  return [
    urlColumn("URL"),
    { heading: "Today", cell: signalsOf },
    { heading: "What to do", cell: (n) => roleIn(group, n, kept) },
    group.partners && { heading: "Closest match", isNumber: true, cell: closest },
    { heading: "Links to it", isNumber: true, cell: (n) => number(urls.inlinks[n]) },
    clicksColumn(),
  ];
}

// What a member needs: its steps, or why it needs none.
function roleIn(group, n, kept) {
  const changes = changesOf(n);
  const steps = changes.map((change) => make("span", { class: "line task-steps" }, taskNumberLink(change.task), make("span", {}, stepsOf(change, group.keep))));
  if (kept.has(n)) return [line(badge("pass", "Keep"), n !== group.keep && " as a language or country version"), steps];
  const canonical = canonicalOf(n);
  if (urls.isNoindex[n]) return [line("Right already: it is noindex."), steps];
  if (canonical !== null && (kept.has(canonical) || canonical === group.keep)) return [line("Right already: it names the URL to keep."), steps];
  return steps.length > 0 ? steps : "Nothing to change here.";
}

function differences(group, members, place) {
  const firstOfText = [...gather(members.map((n) => [urls.text[n], n])).values()].map(([n]) => n);
  const readable = firstOfText.filter(hasText);
  const asked = [place.a, place.b].map((url) => url && findUrl(url));
  const a = isListed(asked[0]) ? asked[0] : members[0];
  const sides = { a, b: isListed(asked[1]) ? asked[1] : (group.partners[group.members.indexOf(a)] ?? members.at(-1)) };
  const diff = make("div", {}, diffOf(sides.a, sides.b));
  const choices = [...new Set([sides.a, sides.b, ...readable])].filter(isListed);

  function chooser(key, label) {
    const input = (event) => {
      sides[key] = Number(event.target.value);
      notePlace({ a: wholeUrl(sides.a), b: wholeUrl(sides.b) });
      fill(diff, diffOf(sides.a, sides.b));
    };
    const options = choices.map((n) => make("option", { value: n, selected: n === sides[key] }, shortUrl(n)));
    return make("label", { class: "wide" }, label, make("select", { name: key, input }, options));
  }

  return [
    section("How two of them differ",
      lead("The texts as they were compared: in lower case, and without menus and footers. Only the marked words differ."),
      choices.length > 2 && make("div", { class: "filters" }, chooser("a", "Compare"), chooser("b", "With")),
      diff),
    group.kind !== "rewritten" && templateOf(readable, firstOfText.length),
  ];
}

function compareView(place) {
  if (!place.a || !place.b) return missingView("There is nothing to compare");
  const [a, b] = [place.a, place.b].map((url) => findUrl(url) ?? url);
  const isCopy = "passages" in place;
  return [
    make("h1", {}, isCopy ? "What was copied" : "Two pages compared"),
    lead("The texts as they were compared: in lower case, and without menus and footers."),
    isCopy && [paragraph("The text of ", urlLink(a), ", with the passages marked that ", urlLink(b), " has too."), passagesOf(a, [b]), make("h2", {}, "Side by side")],
    diffOf(a, b),
  ];
}
