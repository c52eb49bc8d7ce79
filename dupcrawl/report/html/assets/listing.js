// A long list: its total, one page of it at a time, and a button that copies all of it.

const PAGE_LENGTH = 50;
const MOST_PRINTED = 2000;

// `total` is what the audit counted, which is more than `items` where the report had no room for all.
// `pageKey` names the list's page in the address, and `copied` gives an item's line for the clipboard.
function listing({ items, columns, noun, total = items.length, described = "", pageKey = "page", copied, pageLength = PAGE_LENGTH }) {
  const lastPage = Math.max(1, Math.ceil(items.length / pageLength));
  const body = make("div", {});
  const status = make("p", { role: "status", tabindex: -1, "data-total": total }, make("strong", {}, counted(total, noun)), described);
  const copy = copied && items.length > 0 && button("Copy URLs", (event) => copyText(items.map(copied).join("\n"), event.target));
  const holder = make("div", { class: "listing" }, make("div", { class: "bar" }, status, copy), leftOutNote(total - items.length), body);
  let page = Math.min(lastPage, Math.max(1, parseInt(currentPlace()[pageKey]) || 1));

  function turnTo(wanted) {
    page = wanted;
    if (!("url" in currentPlace())) notePlace({ [pageKey]: page });
    holder.showPage();
    status.focus();
  }

  holder.showPage = () => {
    const start = (page - 1) * pageLength;
    const shown = items.slice(start, start + pageLength);
    const pager = lastPage > 1 && make("div", { class: "bar pager" },
      page > 1 && button("← Previous", () => turnTo(page - 1)),
      quiet(`${number(start + 1)} to ${number(start + shown.length)} of ${number(items.length)}`),
      page < lastPage && button("Next →", () => turnTo(page + 1)));
    fill(body, shown.length > 0 && table(columns, shown), pager);
  };
  holder.showForPrint = () => fill(body, printedTable(columns, items, MOST_PRINTED));
  holder.showPage();
  return holder;
}

function printedTable(columns, items, most) {
  const rest = items.length - most;
  return [items.length > 0 && table(columns, items.slice(0, most)), rest > 0 && note(`${number(rest)} more are not printed, and are in the report on screen.`)];
}

const leftOutNote = (count) =>
  count > 0 && notice(`${number(count)} of these did not fit into this report. The workbook has every URL of every task, and pages.jsonl all others.`);

// A filter is `{key, label, choices, test}`. `choices` maps its values to their names, and `test(value)` gives a
// predicate. One without choices is a search box. One that `isOptional` shows only when the address sets it.
function filteredListing(filters, items, describeList) {
  const results = make("div", {});
  const place = currentPlace();

  function show() {
    const chosen = currentPlace();
    const active = filters.filter((filter) => chosen[filter.key] && (!filter.choices || filter.choices.has(chosen[filter.key])));
    const tests = active.map((filter) => filter.test(chosen[filter.key]));
    const names = active.map(({ key, label, choices }) => `${label}: ${choices?.get(chosen[key]) ?? `“${chosen[key]}”`}`);
    const matching = items.filter((item) => tests.every((test) => test(item)));
    fill(results, listing({ items: matching, described: names.map((name) => ` · ${name}`), ...describeList }));
  }

  function control({ key, label, choices }) {
    const input = (event) => {
      notePlace({ [key]: event.target.value, page: "" });
      show();
    };
    if (!choices) return make("label", { class: "wide" }, label, make("input", { type: "search", name: key, value: place[key] ?? "", input }));
    const options = [["", "Any"], ...choices].map(([value, name]) => make("option", { value, selected: value === place[key] }, name));
    return make("label", {}, label, make("select", { name: key, input }, options));
  }

  show();
  const offered = filters.filter((filter) => !filter.isOptional || place[filter.key]);
  return [make("div", { class: "filters" }, offered.map(control)), results];
}
