// Print gives the view on screen with its lists unpaged. From the overview it gives the whole report.

const PRINTED_OF_A_TASK = 100;
const PRINTED_OF_A_FINDING = 10;

function beforePrint() {
  if (!audit) return;
  document.querySelectorAll(".listing").forEach((list) => list.showForPrint());
  if (!byId("overview").hidden) fill(byId("appendix"), audit.tasks.map(printedTask), printedGroups(), printedCopies(), printedFindings());
}

function afterPrint() {
  fill(byId("appendix"));
  document.querySelectorAll(".listing").forEach((list) => list.showPage());
}

function printedTask(task) {
  const own = mostClickedFirst(changesIn(task).slice(0, task.members.length), (change) => change.n);
  return section(`Task ${task.rank}. ${task.title}`, taskBrief(task), printedTable(changeColumns(own), own, PRINTED_OF_A_TASK));
}

function printedGroups() {
  const open = groupsInOrder().filter(isOpen);
  return open.length > 0 && section(`${counted(open.length, "group")} to fix`, printedTable(groupColumns(), open, MOST_PRINTED));
}

const printedCopies = () => audit.copies.length > 0 && section("Copies on other sites", printedTable(copyColumns(), audit.copies, MOST_PRINTED));

function printedFindings() {
  const { choices, test } = findingFilter("finding", "Finding", true);
  const ofCode = ([code, name]) => {
    const found = mostClickedFirst(allUrls().filter(test(code)));
    const more = found.length - PRINTED_OF_A_FINDING;
    return [make("h3", {}, `${name}: ${counted(found.length, "URL")}`),
      paragraph(separated(found.slice(0, PRINTED_OF_A_FINDING).map(urlLink), ", "), more > 0 && ` and ${number(more)} more`)];
  };
  return choices.size > 0 && section("The URLs of each finding", [...choices].map(ofCode));
}
