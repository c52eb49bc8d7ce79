"""Drives a report in Chromium as a reader would."""

from urllib.parse import quote

from tests.support.programs import require

_QUIET = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"),
    *("--no-pings", "--disable-breakpad", "--metrics-recording-only"),
]
_GO = """async (address) => {
    if (new URL(address, location).hash !== location.hash) {
        const changed = new Promise((done) => addEventListener("hashchange", done, {once: true}));
        location.hash = address;
        await changed;
    }
    while (document.querySelector("[aria-busy]")) await new Promise((done) => setTimeout(done));
}"""
# Follows the links inside the report, up to `most` of each kind of address, and every count if asked. For each address
# it gives the heading, text and width, the total of its first list, the rows on all pages of that list, and the counts
# that links to it showed.
_WALK = f"""async ([most, everyCount]) => {{
    const go = {_GO};
    const places = {{"#": {{counts: []}}}};
    const queue = ["#"];
    const tabs = document.querySelectorAll("header nav a");
    const kindOf = (address) => address.replace(/(?<!view)=[^&]*/g, "");
    const hasRoom = (address) => queue.filter((other) => kindOf(other) === kindOf(address)).length < most;
    for (const address of queue) {{
        await go(address);
        const view = document.querySelector(".view:not([hidden])");
        const list = view.querySelector(".listing");
        const place = Object.assign(places[address], {{heading: view.querySelector("h1").textContent, rows: 0}});
        Object.assign(place, {{text: view.innerText, width: document.documentElement.scrollWidth}});
        place.total = list && Number(list.querySelector("[role=status] strong").textContent.replace(/\\D/g, ""));
        for (let next = true; next; next?.click()) {{
            for (const link of [...view.querySelectorAll("a[href^='#']"), ...tabs]) {{
                const target = link.getAttribute("href");
                if (!places[target] && ((everyCount && link.dataset.count) || hasRoom(target))) {{
                    places[target] = {{counts: []}};
                    queue.push(target);
                }}
                const shown = Number(link.textContent.match(/[0-9,]+/)?.[0].replaceAll(",", ""));
                if (link.dataset.count) places[target]?.counts.push(shown);
            }}
            place.rows += list?.querySelectorAll("tbody tr").length ?? 0;
            next = [...(list?.querySelectorAll(".pager button") ?? [])].find((one) => one.textContent.includes("Next"));
        }}
    }}
    return places;
}}"""


def launch(playwright):
    return playwright.chromium.launch(executable_path=require("chromium"), args=_QUIET)


def go(tab, address):
    tab.evaluate(_GO, address)


def url_address(url):
    return f"#url={quote(url, safe='')}"


def walk(tab, most, every_count=False):
    return tab.evaluate(_WALK, [most, every_count])


def rows(scope):
    """The cells of the first list, as text."""
    cells = "rows => rows.map((row) => [...row.cells].map((cell) => cell.innerText.replace(/\\s+/g, ' ').trim()))"
    return scope.locator(".listing:visible").first.locator("tbody tr").evaluate_all(cells)
