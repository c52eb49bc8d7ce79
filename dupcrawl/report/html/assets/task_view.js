// A task: what to change and why, and each of its URLs with what to do there.

function taskView(place) {
  const task = audit.tasks.find((one) => one.task_id === place.task);
  if (!task) return missingView("This audit has no such task");
  const [before, after] = [audit.tasks[task.rank - 2], audit.tasks[task.rank]];
  const changes = changesIn(task);
  const [own, related] = [changes.slice(0, task.members.length), changes.slice(task.members.length)];
  return [
    make("p", { class: "trail" }, linkTo({}, "All tasks"), quiet(`Task ${task.rank} of ${audit.tasks.length}`),
      before && linkTo({ task: before.task_id }, "← Previous"), after && linkTo({ task: after.task_id }, "Next →")),
    make("h1", {}, withAddresses(task.titleParts)),
    /[*?]/.test(task.title) && note(withAddresses(audit.words.notation)),
    taskBrief(task),
    commonAdvice(own) && commonAdvice(own) !== task.action && paragraph(make("strong", {}, task.urls > 1 ? "On each URL: " : "On this URL: "), commonAdvice(own)),
    task.urls > 0 &&
      listing({ items: mostClickedFirst(own, (change) => change.n), total: task.urls, columns: changeColumns(own, !commonAdvice(own)), noun: "URL", copies: copiesOfChanges(own) }),
    task.urls === 0 && paragraph(linkTo({ view: "findings" }, "See what was found"), " and ", linkTo({ view: "coverage" }, "which addresses were tried"), "."),
    related.length > 0 && section("To change with them",
      lead("These are not the task’s own URLs, but they name one of those or are named by one."),
      listing({ items: related, columns: changeColumns(related, true), noun: "related URL", pageKey: "related", copies: copiesOfChanges(related) })),
    task.rule && make("details", {}, make("summary", {}, "The pattern, for developers"), ruleFacts(task.rule)),
  ];
}

function copiesOfChanges(changes) {
  const withKept = ({ n, kept }) => `${wholeUrl(n)}\t${kept === null ? "" : wholeUrl(kept)}`;
  return { "Copy URLs": (change) => wholeUrl(change.n), ...(changes.some((change) => change.kept !== null) && { "Copy with the URLs to keep": withKept }) };
}

function taskBrief(task) {
  return [
    make("p", { class: "marks" }, severityBadge(task.severity), make("span", {}, task.urls ? counted(task.urls, "URL") : "Whole site"),
      task.clicks !== null && quiet(`${counted(task.clicks, "click")}, with those of the URLs to keep`)),
    make("div", { class: "brief" }, factList({
      "What to change": withAddresses(task.actionParts),
      "Why it matters": task.why,
      "Done when": task.doneWhen,
      "Later, in robots.txt": task.disallow.length > 0 && [make("pre", {}, task.disallow.join("\n")),
        under("Only once the URLs have left the index: a search engine cannot see the change on a page that it may not fetch.")],
    })),
  ];
}

// What to do, where that is one sentence for all of these URLs, and their rows would only repeat it.
function commonAdvice(changes) {
  const advice = changes[0]?.steps[0]?.advice;
  const isPlain = (step) => step.advice === advice && !step.places && !("url" in step) && (step.target ?? true) === true;
  return changes.every(({ steps }) => steps.length === 1 && isPlain(steps[0])) && audit.sentences[advice];
}

function changeColumns(changes, hasOwnSteps) {
  const hasKept = changes.some((change) => change.kept !== null);
  const evidence = (change) => evidenceOf(change.n, change.task.cause);
  const hasEvidence = !(hasKept && hasOwnSteps) && changes.some(evidence);
  return [
    urlColumn("URL", (change) => change.n),
    hasKept && { heading: "URL to keep", cell: (change) => change.kept !== null && [urlLink(change.kept), groupLinkFor(change)], sortKey: (change) => wholeUrl(change.kept ?? "") },
    hasEvidence && { heading: "What was found", cell: evidence },
    hasOwnSteps && { heading: "What to do here", cell: (change) => stepsOf(change, change.kept) },
    clicksColumn((change) => change.n),
  ];
}

// The group that shows why a URL gives way to another.
function groupLinkFor({ n, kept }) {
  const group = groupsOf(n).find((one) => groupsOf(kept).includes(one));
  return group && under(linkTo({ group: group.id, ...comparedIn(group, kept, n) }, `See the group of ${number(group.size)}`));
}

const comparedIn = (group, a, b) => (group.kind === "exact" ? {} : { a: wholeUrl(a), b: wholeUrl(b) });

function ruleFacts(rule) {
  const exceptions = rule.exceptions ? `, and ${number(rule.exceptions)} do not, so change only the listed URLs` : "";
  return factList({
    "In path and query, match": make("code", {}, rule.match),
    "Replace with": rule.replace ? make("code", {}, rule.replace) : "nothing",
    Evidence: `${counted(rule.pairs, "pair")} of crawled pages bear this out${exceptions}.`,
  });
}

const missingView = (heading, ...more) => [make("h1", {}, heading), more, paragraph(linkTo({}, "Go to the overview"))];
