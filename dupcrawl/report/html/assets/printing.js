// Print gives the view on screen with its lists unpaged. From the overview it gives a summary for a client.

const PRINTED_TASKS = 25;
const PRINTED_OF_A_TASK = 3;
const PRINTED_COPIES = 20;

function beforePrint() {
  if (!audit) return;
  document.querySelectorAll(".listing").forEach((list) => list.showForPrint());
  if (!byId("overview").hidden) fill(byId("appendix"), printedTasks(), printedCopies());
}

function afterPrint() {
  fill(byId("appendix"));
  document.querySelectorAll(".listing").forEach((list) => list.showPage());
}

function printedTasks() {
  const rest = audit.tasks.length - PRINTED_TASKS;
  return audit.tasks.length > 0 && [make("h1", {}, "Each task, with examples"), audit.tasks.slice(0, PRINTED_TASKS).map(printedTask),
    rest > 0 && note(`The workbook has ${counted(rest, "smaller task")} too.`)];
}

function printedTask(task) {
  const examples = mostClickedFirst(changesIn(task).slice(0, task.members.length), (change) => change.n).slice(0, PRINTED_OF_A_TASK);
  const columns = [urlColumn(examples.length < task.urls ? "For example" : "URL", (change) => change.n), examples.some(({ kept }) => kept !== null) && { heading: "URL to keep", cell: ({ kept }) => kept !== null && urlLink(kept) }];
  return section([`${task.rank}. `, withAddresses(task.titleParts)], taskBrief(task), examples.length > 0 && table(columns, examples));
}

const printedCopies = () => audit.copies.length > 0 && section("Copies on other sites", printedTable(copyColumns(), audit.copies, PRINTED_COPIES));
