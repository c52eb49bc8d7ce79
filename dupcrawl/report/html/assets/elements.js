// Building blocks. Text from a site only ever becomes a text node, never markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${share < 1 ? Math.min(99, Math.round(share * 100)) : 100}%`;
const paragraph = (...children) => make("p", {}, children);
const note = (...children) => make("p", { class: "quiet" }, children);
const aside = (text) => make("span", { class: "quiet" }, make("bdi", {}, text));
const badge = (tone, text) => make("span", { class: `badge ${tone}` }, text);
const whole = (url) => (url.startsWith("/") ? data.origin + url : url);
const named = (url) => (url === "/" ? "/ (home page)" : url);

function link(url) {
  const works = /^https?:\/\//.test(whole(url)) && !url.endsWith("…");
  return works ? make("a", { class: "url", href: whole(url) }, named(url)) : make("span", { class: "url" }, url);
}

// Bodies are built when they are first opened, which keeps a large report quick.
function fillOnOpening(details, build) {
  let body;
  details.fill = () => (body ??= details.appendChild(make("div", { class: "body" }, build())));
  details.addEventListener("toggle", details.fill);
  return details;
}

function entry(mark, name, figure, build) {
  const line = [mark, make("span", { class: "name" }, name), make("span", { class: "figure" }, figure)];
  return fillOnOpening(make("details", { class: "entry" }, make("summary", {}, line)), build);
}

// Shows the first items in `holder`, and gives the controls that show more.
function paged(holder, items, draw, first, noun) {
  const button = make("button", { type: "button" }, "Show more");
  const status = note();
  let shown = 0;
  function show(count) {
    const added = items.slice(shown, shown + count).map(draw);
    holder.append(...added);
    shown += added.length;
    status.textContent = `The first ${number(shown)} of ${counted(items.length, noun)} are shown.`;
    button.hidden = status.hidden = shown === items.length;
    return added;
  }
  button.addEventListener("click", () => show(100)[0].querySelector("summary, a")?.focus());
  show(first);
  return [holder, status, button];
}

function table(headings, items, cellsOf, noun) {
  const body = make("tbody", {});
  const row = (item) => make("tr", {}, cellsOf(item).map((cell, at) => make("td", { "data-label": headings[at] }, cell)));
  const [, ...controls] = paged(body, items, row, 10, noun);
  const head = make("thead", {}, make("tr", {}, headings.map((heading) => make("th", {}, heading))));
  return [make("table", { class: "rows" }, head, body), controls];
}

const omission = (count, noun, file) =>
  count > 0 && note(`Left out of this report to keep it small: ${counted(count, noun)}. All are in ${file}.`);
