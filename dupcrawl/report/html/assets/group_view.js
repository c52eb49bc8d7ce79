// A group: the URL to keep, what to do on each member, and the texts that show why they belong together.

const MEMBERS_ON_A_PAGE = 12; // few, so that the texts below are within reach
const MEASURES = { near: "Closest match", same_body: "Running text shared", rewritten: "Text that lines up" };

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
      [isUndecided(group.keep) ? "Keep for now" : "URL to keep"]:
        group.keep === null ? "None: no URL of this group will be in search results." : [urlLink(group.keep), under(whyKept(group))],
      "Why it is harmless": !isOpen(group) && audit.sentences[group.settled],
      "Not checked": group.unverified.length > 0 && ["The canonical ", urlLink(group.unverified[0]), " was not fetched, and is taken to work."],
      [isOpen(group) ? "Tasks" : "Other tasks on its URLs"]: tasks.length > 0 && tasks.map((task) => line(taskLink(task))),
    })),
    listing({ items: keptFirst, total: group.size, columns: memberColumns(group, kept), noun: "URL", copies: COPY_URLS, pageLength: MEMBERS_ON_A_PAGE }),
    group.kind === "exact" ? section("Their text", plainText(group.members[0])) : differences(group, keptFirst, place),
  ];
}

const tasksOf = (group) => [...new Set(group.members.flatMap(changesOf).map((change) => change.task))].sort((a, b) => a.rank - b.rank);
const isUndecided = (ref) => isListed(ref) && urls.ending[ref].startsWith("undecided");
const isKeptElsewhere = (group) => group.members.length === group.size && !group.members.includes(group.keep);
const groupsLeftOut = () => leftOutNote(audit.groupTotal - audit.groups.length);

function whyKept(group) {
  const reason = isKeptElsewhere(group) ? "It is not itself in this group." : audit.sentences[group.because];
  const hasOthers = group.members.some((n) => goes(n) && ![null, group.keep].includes(urls.target[n]));
  return [reason, hasOthers && " Some of these URLs give way to another page, which their row names."];
}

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
    { heading: "What to do", cell: (n) => roleIn(group, n, kept), sortKey: fateName },
    group.partners && { heading: MEASURES[group.kind], isNumber: true, cell: closest, sortKey: (n) => -group.similarities[placeOf.get(n)] },
    numberColumn("Links to it", (n) => urls.inlinks[n]),
    clicksColumn(),
  ];
}

// A member's fate, and its steps.
function roleIn(group, n, kept) {
  const steps = changesOf(n).map((change) => make("span", { class: "line task-steps" }, taskNumberLink(change.task), make("span", {}, stepsOf(change, group.keep))));
  const label = kept.has(n) ? (isUndecided(n) ? badge("warning", "Keep for now") : badge("pass", "Keep")) : make("strong", {}, fateName(n));
  const isOtherKept = !kept.has(n) && urls.ending[n] === "kept";
  return [line(label, kept.has(n) && n !== group.keep && " as a language or country version", isOtherKept && " for its own copies"), steps];
}

function differences(group, members, place) {
  const byText = gather(members.map((n) => [urls.text[n], n]));
  const firstOfText = [...byText.values()].map(([n]) => n);
  const twins = members.length - firstOfText.length;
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
      lead("The texts as they were compared: in lower case, and without menus and footers. Only the marked words differ.",
        group.kind === "same_body" && " The share above counts the running text alone, while names, prices and labels are marked here too."),
      twins > 0 && note(`Each text is offered once: ${counted(twins, "more URL")} of the group ${twins === 1 ? "has" : "have"} exactly the text of another.`),
      readable.length < firstOfText.length && note(`This report carries ${number(readable.length)} of the ${counted(firstOfText.length, "different text")}.`),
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
