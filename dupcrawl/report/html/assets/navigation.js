// Shows the view that the address names, and keeps the reader's place for Back.

const REPORT_TITLE = document.title;
const WRITTEN_VIEWS = ["overview", "findings", "coverage", "terms"];
const DRAWN_VIEWS = { task: taskView, group: groupView, url: urlView, urls: urlsView, groups: groupsView, copies: copiesView, compare: compareView };
const scrollPositions = new Map(); // by the `visit` in the history's state

function viewName(place) {
  const name = ["task", "group", "url"].find((key) => key in place) ?? place.view;
  return WRITTEN_VIEWS.includes(name) || Object.hasOwn(DRAWN_VIEWS, name) ? name : "overview";
}

function showView() {
  const place = currentPlace();
  const name = viewName(place);
  const isDrawn = !WRITTEN_VIEWS.includes(name);
  const shown = byId(isDrawn ? "drawn" : name);
  fill(byId("drawn"), isDrawn && (audit ? DRAWN_VIEWS[name](place) : note("Reading the audit…")));
  document.querySelectorAll(".view").forEach((view) => (view.hidden = view !== shown));
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.dataset.views.split(" ").includes(name) ? "page" : null;
  document.body.dataset.view = name;
  const heading = shown.querySelector("h1");
  document.title = heading && name !== "overview" ? `${heading.textContent} · ${REPORT_TITLE}` : REPORT_TITLE;
  if (!history.state) history.replaceState({ visit: Math.random() }, "");
  return heading;
}

function followAddress() {
  const heading = showView();
  heading?.setAttribute("tabindex", -1);
  heading?.focus({ preventScroll: true });
  scrollTo(0, scrollPositions.get(history.state.visit) ?? 0);
}

function find(event) {
  event.preventDefault();
  const typed = event.target.elements.q.value.trim();
  const n = audit && typed ? findUrl(typed) : undefined;
  if (n !== undefined) location.hash = addressOf({ url: wholeUrl(n) });
  else if (/^https?:\/\//i.test(typed)) location.hash = addressOf({ url: typed });
  else location.hash = addressOf({ view: "urls", q: typed });
  event.target.reset();
}

function noteScrolling() {
  if (history.state) scrollPositions.set(history.state.visit, scrollY);
  byId("to-top").hidden = scrollY < innerHeight;
}

async function start() {
  await loadAudit();
  document.querySelectorAll(".names-urls").forEach((element) => fill(element, withLinks(element.textContent)));
  showView();
  document.body.dataset.ready = "";
}

history.scrollRestoration = "manual";
addEventListener("hashchange", followAddress);
addEventListener("scroll", noteScrolling, { passive: true });
addEventListener("beforeprint", beforePrint);
addEventListener("afterprint", afterPrint);
addEventListener("DOMContentLoaded", start);
byId("finder").addEventListener("submit", find);
byId("to-top").addEventListener("click", () => {
  scrollTo(0, 0);
  document.querySelector("header a").focus();
});
for (const trigger of document.querySelectorAll("[data-copies]")) {
  trigger.addEventListener("click", () => copyText(byId(trigger.dataset.copies).textContent, trigger));
}
showView();
