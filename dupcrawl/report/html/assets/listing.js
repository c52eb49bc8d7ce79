// A long list: its total, one page of it at a time, and a button that copies all of it.

const PAGE_LENGTH = 50;
const MOST_PRINTED = 500;

// `total` is what the audit counted, which is more than `items` where the report had no room for all.
// `pageKey` names the list's page in the address. `copies` maps each button's label to an item's line for the clipboard.
function listing({ items: given, columns, noun, total = given.length, described = "", pageKey = "page", copies = {}, pageLength = PAGE_LENGTH }) {
  const lastPage = Math.max(1, Math.ceil(given.length / pageLength));
  const sortable = columns.filter((column) => column?.sortKey);
  const sortKey = pageKey === "page" ? "sort" : `${pageKey}-sort`;
  let order = currentPlace()[sortKey] ?? ""; // a heading, with a "-" before it for the reverse
  let items = sorted(given, sortable, order);
  const body = make("div", {});
  const status = make("p", { role: "status", tabindex: -1, "data-total": total }, make("strong", {}, counted(total, noun)), described);
  const buttons = Object.entries(copies).map(([label, lineOf]) => button(label, (event) => copyText(items.map(lineOf).join("\n"), event.target)));
  const options = [["", "Importance"], ...sortable.map(({ heading }) => [heading, heading])].map(([value, name]) => make("option", { value, selected: value === order }, name));
  const chooser = given.length > 1 && sortable.length > 0 && make("label", { class: "sorter" }, "Sort by ", make("select", { input: (event) => sortBy(event.target.value) }, options));
  const holder = make("div", { class: "listing" }, make("div", { class: "bar" }, status, make("div", { class: "bar" }, chooser, given.length > 0 && buttons)), leftOutNote(total - given.length), body);
  let page = Math.min(lastPage, Math.max(1, parseInt(currentPlace()[pageKey]) || 1));

  function sortBy(wanted) {
    [order, page, items] = [wanted, 1, sorted(given, sortable, wanted)];
    if (!("url" in currentPlace())) notePlace({ [sortKey]: order, [pageKey]: "" });
    holder.showPage();
  }

  function headingOf({ heading, sortKey: isSortable, isNumber }) {
    if (!isSortable || given.length < 2) return [{}, heading];
    const sort = () => {
      sortBy(order === heading ? `-${heading}` : heading);
      body.querySelector("[aria-sort] button").focus();
    };
    const isChosen = order.replace(/^-/, "") === heading;
    return [{ "aria-sort": isChosen && ((order === heading) === Boolean(isNumber) ? "descending" : "ascending") }, button(heading, sort)];
  }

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
    fill(body, shown.length > 0 && table(columns, shown, headingOf), pager);
  };
  holder.showForPrint = () => fill(body, printedTable(columns, items, MOST_PRINTED));
  holder.showPage();
  return holder;
}

// Numbers have negative keys, so that the largest come first.
function sorted(items, columns, order) {
  const column = columns.find(({ heading }) => heading === order.replace(/^-/, ""));
  if (!column) return items;
  const sign = order.startsWith("-") ? -1 : 1;
  const keyed = items.map((item) => [column.sortKey(item), item]);
  return keyed.sort(([a], [b]) => sign * ((a > b) - (a < b))).map(([, item]) => item);
}

const COPY_URLS = { "Copy URLs": wholeUrl };

function printedTable(columns, items, most) {
  const rest = items.length - most;
  return [items.length > 0 && table(columns, items.slice(0, most)), rest > 0 && note(`${number(rest)} more are in the report on screen.`)];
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
