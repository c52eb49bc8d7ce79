// Shows the view that the address names, and keeps the reader's place for Back.

const REPORT_TITLE = document.title;
const WRITTEN_VIEWS = ["overview", "findings", "coverage", "terms"];
const DRAWN_VIEWS = { task: taskView, group: groupView, url: urlView, urls: urlsView, groups: groupsView, copies: copiesView, compare: compareView };
// Both by the `visit` in the history's state.
const scrollPositions = new Map();
const followedLinks = new Map(); // `{address, nth, top}`: which link led away, and how far down the window it was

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
  for (const link of document.querySelectorAll("header nav a")) link.ariaCurrent = link.dataset.views.split(" ").includes(name) ? "page" : null;
  document.body.dataset.view = name;
  const heading = shown.querySelector("h1");
  document.title = heading && name !== "overview" ? `${heading.textContent} · ${REPORT_TITLE}` : REPORT_TITLE;
  if (!history.state) history.replaceState({ visit: Math.random() }, "");
  return heading;
}

const linksTo = (address) => [...document.querySelectorAll(".view:not([hidden]) a")].filter((link) => link.getAttribute("href") === address);

function noteLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  const address = link.getAttribute("href");
  followedLinks.set(history.state.visit, { address, nth: linksTo(address).indexOf(link), top: link.getBoundingClientRect().top });
}

async function followAddress() {
  const heading = showView();
  const { visit } = history.state;
  const [position, followed] = [scrollPositions.get(visit) ?? 0, followedLinks.get(visit)];
  heading?.setAttribute("tabindex", -1);
  heading?.focus({ preventScroll: true });
  scrollTo(0, position);
  if (!position && !followed) return;
  // The view has its height only once its texts are there.
  while (document.querySelector("[aria-busy]")) await new Promise((done) => setTimeout(done));
  if (history.state?.visit !== visit) return;
  const link = followed && linksTo(followed.address)[followed.nth];
  link?.closest("details")?.setAttribute("open", "");
  link?.focus({ preventScroll: true });
  scrollTo(0, link ? scrollY + link.getBoundingClientRect().top - followed.top : position);
  followedLinks.delete(visit);
}

function find(event) {
  event.preventDefault();
  const typed = event.target.elements.q.value.trim();
  const n = audit && typed ? findUrl(typed) : undefined;
  if (n !== undefined) location.hash = addressOf({ url: wholeUrl(n) });
  else if (/^(https?:\/)?\//i.test(typed) || (audit && typed && whyUnchecked(typed))) location.hash = addressOf({ url: typed });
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
addEventListener("click", noteLink);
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
