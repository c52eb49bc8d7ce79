"""Runs the very examples of docs/extending.md."""

import os
import re
import shlex
import subprocess
import sys

from tests.support.audits import ROOT, SECONDS, Audit, dupcrawl, environment, with_home
from tests.support.sites import article, page, serving

MANUAL = (ROOT / "docs" / "extending.md").read_text("utf-8")
SITE = {
    **{f"/stock{n}": page(f"{article('stock')}<p>{n} left in stock</p>") for n in (17, 29)},
    "/members": page("<p>Members only</p>"),
    "/shop": page(article("shop"), around="<button data-href=/hidden>More</button>"),
    "/hidden": page(article("hidden")),
}
PYTHON = shlex.quote(sys.executable)
COMMANDS = "".join(
    f'{name}() {{ {PYTHON} {flags} "$@"; }}\n'
    for name, flags in {"python": "", "dupcrawl": "-m dupcrawl", "scrapy": "-m scrapy"}.items()
)


def run_example(heading, folder):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    code, shell = re.findall(r"```(?:python|sh)\n(.*?)```", section, re.DOTALL)
    (folder / code.split()[1]).write_text(code)
    with serving(with_home(SITE, unlinked=["/hidden"])) as server:
        shell = shell.replace("https://example.org", server.origin)
        shell = shell.replace("PYTHONPATH=.", f"PYTHONPATH=.{os.pathsep}{shlex.quote(str(ROOT))}")
        command = ["sh", "-ec", COMMANDS + shell]
        done = subprocess.run(command, cwd=folder, env=environment(), capture_output=True, text=True, timeout=SECONDS)
    assert done.returncode == 0, done.stderr
    return Audit(folder / "audit", server.origin, printed=done.stdout)


def test_the_pipeline(tmp_path):
    rows = run_example("A pipeline", tmp_path).rows
    assert (rows["/shop"]["h1_count"], rows["/members"]["h1_count"]) == (1, 0)


def test_the_stage_function_and_analyze_after_an_edit_of_it(tmp_path):
    audit = run_example("A stage function", tmp_path)
    assert audit.groups("exact") == [["/stock17", "/stock29"]]

    module, named = tmp_path / "stock.py", ["--normalizer", "stock.without_stock_level"]
    module.write_text(module.read_text().replace("left in stock", "sold"))
    assert dupcrawl("analyze", audit.out, *named, cwd=tmp_path).returncode == 0
    assert Audit(audit.out, audit.origin).groups("exact") == []

    module.write_text("def without_stock_level(text):\n    return 1 / 0\n")
    # With `env` it is a new process. A second fork would count as the one that has just read the pages.
    done = dupcrawl("analyze", audit.out, *named, "-L", "DEBUG", cwd=tmp_path, env={"PYTHONDONTWRITEBYTECODE": "1"})
    assert (done.returncode, "in without_stock_level" in done.stderr) == (1, True)


def test_the_spider_middleware(tmp_path):
    assert run_example("A spider middleware", tmp_path).rows.keys() == {"/", "/stock17", "/stock29", "/shop"}


def test_the_subclass(tmp_path):
    assert run_example("A subclass", tmp_path).rows["/hidden"]["client"] == "acme"


def test_the_script(tmp_path):
    audit = run_example("A script", tmp_path)
    assert audit.last_line == audit.summary["verdict"]
