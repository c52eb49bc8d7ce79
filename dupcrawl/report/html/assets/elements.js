// Building blocks. Text from a site only ever becomes a text node, never markup.
"use strict";

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

// Children may be nested lists, and false, null or undefined for what is absent.
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${share < 1 ? Math.min(99, Math.round(share * 100)) : 100}%`;
const capitalized = (word) => word[0].toUpperCase() + word.slice(1).toLowerCase();
const separated = (items, separator) => items.map((item, at) => [at > 0 && separator, item]);

const paragraph = (...children) => make("p", {}, children);
const lead = (...children) => make("p", { class: "lead" }, children);
const note = (...children) => make("p", { class: "quiet" }, children);
const notice = (...children) => make("p", { class: "notice" }, children);
const quiet = (...children) => make("span", { class: "quiet" }, children);
const under = (...children) => make("span", { class: "quiet under" }, children);
const line = (...children) => make("span", { class: "line" }, children);
const siteText = (text) => make("bdi", {}, text);
// An address that is too long for its line breaks between its folders, parameters and values.
const breakable = (address) => address.split(/(?<=[^/:][/=])|(?=&)/).map((part, at) => [at > 0 && make("wbr", {}), part]);
const withAddresses = (parts) => parts.map((part, at) => (at % 2 ? make("bdi", { class: "path" }, breakable(part)) : part));
const badge = (tone, text) => make("span", { class: `badge ${tone}` }, text);
const severityBadge = (severity) => badge(severity.toLowerCase(), capitalized(severity));
const button = (label, click) => make("button", { type: "button", click }, label);
const section = (heading, ...children) => make("section", {}, make("h2", {}, heading), children);

// `facts` maps each term to what is said of it. Terms of which nothing is said are left out.
function factList(facts) {
  const entries = Object.entries(facts).filter(([, value]) => value);
  return make("dl", { class: "facts" }, entries.map(([term, value]) => [make("dt", {}, term), make("dd", {}, value)]));
}

// A column is `{heading, cell, isNumber, sortKey}`, or false. `headingOf` draws the heading of one that is shown.
function table(columns, items, headingOf = (column) => [{}, column.heading]) {
  const shown = columns.filter(Boolean);
  const style = (column) => (column.isNumber ? "number" : false);
  const heading = (column) => {
    const [attributes, content] = headingOf(column);
    return make("th", { scope: "col", class: style(column), ...attributes }, content);
  };
  const cell = (item) => (column, at) =>
    make("td", { class: style(column), "data-label": at > 0 && column.heading }, column.cell(item));
  const rows = items.map((item) => make("tr", {}, shown.map(cell(item))));
  return make("table", { class: "rows" }, make("thead", {}, make("tr", {}, shown.map(heading))), make("tbody", {}, rows));
}

// Where the browser refuses the clipboard, the text is shown selected instead.
async function copyText(text, trigger) {
  const label = trigger.textContent;
  try {
    await navigator.clipboard.writeText(text);
    trigger.textContent = "Copied";
    setTimeout(() => (trigger.textContent = label === "Copied" ? "Copy" : label), 1500);
  } catch {
    const field = make("textarea", { readonly: "", rows: 6, "aria-label": "Text to copy" }, text);
    trigger.parentElement.after(field);
    field.select();
  }
}
