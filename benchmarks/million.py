"""A large shop against one a tenth its size. Every page has a menu of 200 links to canonicalised URLs.

For a million pages it needs about 50 GB of disk, and two hours on two cores.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.measuring import SETTING_FLAGS, WORK, Cost, measure, scratch, served
from benchmarks.scaling import shop_clusters
from dupcrawl.closing.outputs import read_lines
from dupcrawl.store.database import batched
from tests.support import farms, spun_texts
from tests.support.audits import Audit, crawl_command
from tests.support.sites import document, links

CATEGORIES = [f"/category/{n}.html" for n in range(200)]
MENU = [f"{path}?from=menu" for path in CATEGORIES]
PRODUCTS_PER_PAGE = 0.865  # the other pages are their copies and lists
WORDS, WORDS_PER_SENTENCE = 400, 10
EXPORTS = ("xlsx", "md")
STILL_OPEN = 3


def description(name: object) -> str:
    """A text of its own. `prose` would not do: it fills in one frame, so a few of its texts are rewrites by chance."""
    sentences = batched(spun_texts.original(name, WORDS), WORDS_PER_SENTENCE)
    return f"<h1>Product {name}</h1><p>{'. '.join(map(' '.join, sentences))}.</p>"


def generated(products: int) -> Path:
    """nginx puts the menu into each page, which keeps the folder at a third of the size."""
    folder = WORK / f"shop-with-menu-{products}"
    if not (folder / "menu.html").exists():
        include = '<!--# include file="/menu.html" -->'
        farms.write("shop", products, folder, menu=include, content_of=description)
        (folder / "category").mkdir(exist_ok=True)
        for path in CATEGORIES:
            head = f'<link rel="canonical" href="{path}">'
            (folder / path[1:]).write_text(document(f"{include}<main>{description(path)}</main>", head))
        (folder / "ssi.conf").write_text("ssi on;")
        (folder / "menu.html").write_text(links(*MENU))
    return folder


def faults(audit: Audit, products: int) -> list[str]:
    """What the audit got wrong. Its rows are too many to hold."""
    exact_copies, near = shop_clusters(products)
    exact = exact_copies + [[path, f"{path}?from=menu"] for path in CATEGORIES]
    pages, tasks = audit.summary["counts"]["pages"], audit.summary["tasks"]
    rows = read_lines(audit.out / "pages.jsonl")
    menu_inlinks = [row["inlinks"] for row in rows if row["page_url"].endswith("?from=menu")]
    checks = {
        "status": audit.summary["status"] == "complete" and not audit.warns("bounded"),
        "exact clusters": audit.groups("exact") == sorted(exact),
        "near clusters": audit.groups("near") == near,
        "groups": not audit.lines("groups.jsonl"),
        "links of the menu": menu_inlinks == [pages - 1] * len(MENU),
        "critical task": [task["urls"] for task in tasks if task["severity"] == "CRITICAL"] == [len(exact_copies)],
    }
    return [name for name, holds in checks.items() if not holds]


def show(label: str, cost: Cost, remark: str) -> None:
    print(f"{label:18}{cost.wall:8.0f}{cost.cpu:8.0f}{cost.megabytes:7.0f}  {remark}", flush=True)


def run(size: int) -> tuple[float, float, bool]:
    """The seconds of the audit and of its closing stage, and whether it is right."""
    products = round(size * PRODUCTS_PER_PAGE)
    root = generated(products)
    with served(root, root / "ssi.conf") as origin, scratch() as folder:
        out, steps = folder / "out", {}
        cost = measure(
            crawl_command(out, SETTING_FLAGS, start=f"{origin}/", max_pages=2 * (size + len(MENU))), printed_at=steps
        )
        audit = Audit(out, origin)
        wrong = faults(audit, products)
        show(f"{audit.summary['counts']['pages']:,} pages", cost, f"WRONG: {', '.join(wrong)}" if wrong else "right")
        print(f"  seconds: {audit.summary['seconds']}")
        print("  MB:", {file.name: round(file.stat().st_size / 1e6, 1) for file in sorted(out.iterdir())})
        for kind in EXPORTS:
            file = folder / f"export.{kind}"
            export = measure([sys.executable, "-m", "dupcrawl", "export", str(out), str(file)])
            show(f"  export {kind}", export, f"{file.stat().st_size / 1e6:.1f} MB")
        task = audit.summary["tasks"][0]
        verify = [sys.executable, "-m", "dupcrawl", "verify", str(out), "--task", task["task_id"], *SETTING_FLAGS]
        show("  verify", measure(verify, expect=STILL_OPEN), f"{task['urls']:,} URLs")
    return cost.wall, audit.summary["seconds"]["analysis"], not wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=300_000, help="the larger size; the smaller is a tenth")
    parsed = parser.parse_args()
    print(f"\n{'':18}{'wall s':>8}{'CPU s':>8}{'MB':>7}")
    small, small_closing, small_is_right = run(parsed.pages // 10)
    large, large_closing, large_is_right = run(parsed.pages)
    print(f"{large / small:.1f} times as long; closing {large_closing / small_closing:.1f} times")
    sys.exit(not (small_is_right and large_is_right))
