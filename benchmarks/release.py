"""Today's code beside the first release, in turns: on three manuals, and on a server with 100 ms latency."""

import argparse
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.manual_sites import MANUALS, served_manual
from benchmarks.measuring import SETTING_FLAGS, WORK, Cost, measure, middle, scratch
from benchmarks.slow_site import PAGES, slow_site
from tests.support.audits import ROOT, crawl_command

RELEASE = "a76d82a"


class Version(NamedTuple):
    python: str
    checkout: Path

    def audit(self, flags: list[str], **arguments: object) -> Cost:
        with scratch() as folder:
            _, *words = crawl_command(folder / "out", flags, **arguments)
            return measure([self.python, *words], self.checkout)


def installed_release() -> Version:
    """With the dependencies that it pinned."""
    checkout = WORK / RELEASE
    if not checkout.exists():
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, checkout], check=True)
        subprocess.run(["git", "checkout", "--quiet", "--detach", RELEASE], cwd=checkout, check=True)
    subprocess.run(["make", "--silent", "install", f"PYTHON={sys.executable}"], cwd=checkout, check=True)
    python = str(checkout / ".venv/bin/python")
    subprocess.run([python, "-m", "compileall", "-q", "dupcrawl"], cwd=checkout, check=True)
    return Version(python, checkout)


def compare_on_manual(name: str, release: Version, today: Version, runs: int) -> None:
    costs: dict[str, list[Cost]] = {"release": [], "rewrites=0": [], "default": []}
    with served_manual(name) as start:
        for _ in range(runs):
            costs["release"].append(release.audit(SETTING_FLAGS, start=start))
            costs["rewrites=0"].append(today.audit(SETTING_FLAGS, start=start, rewrites=0))
            costs["default"].append(today.audit(SETTING_FLAGS, start=start))
    released = middle(costs["release"]).wall
    for label, measured in costs.items():
        wall, cpu, megabytes = middle(measured)
        print(f"{name:14}{label:12}{wall:8.2f}{cpu:8.2f}{megabytes:7.0f}{wall / released:16.2f}", flush=True)


def compare_on_slow_site(release: Version, today: Version, runs: int) -> None:
    versions = {"release": release, "today": today}
    costs: dict[str, list[Cost]] = {label: [] for label in versions}
    busy: dict[str, list[float]] = {label: [] for label in versions}
    for _ in range(runs):
        for label, version in versions.items():
            with slow_site() as site:
                costs[label].append(version.audit([], start=site.origin))
            busy[label].append(site.requests_at_once())
    print(f"\n{PAGES} pages at 100 ms, default settings")
    print(f"{'':12}{'wall s':>8}{'CPU s':>8}{'MB':>7}{'requests at once':>18}")
    for label in versions:
        wall, cpu, megabytes = middle(costs[label])
        print(f"{label:12}{wall:8.2f}{cpu:8.2f}{megabytes:7.0f}{median(busy[label]):18.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="+", choices=[*MANUALS, "slow"], default=[*MANUALS, "slow"])
    parser.add_argument("--runs", type=int, default=3)
    parsed = parser.parse_args()
    first, current = installed_release(), Version(sys.executable, ROOT)
    print(f"\n{f'median of {parsed.runs}':26}{'wall s':>8}{'CPU s':>8}{'MB':>7}{'time / release':>16}")
    for manual in filter(MANUALS.__contains__, parsed.sites):
        compare_on_manual(manual, first, current, parsed.runs)
    if "slow" in parsed.sites:
        compare_on_slow_site(first, current, parsed.runs)
