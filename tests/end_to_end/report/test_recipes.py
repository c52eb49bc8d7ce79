"""Runs each block of docs/recipes.md, as it is written, in the demo's folder and in that of a spotless site."""

import re
import subprocess
import sys

import pytest

from tests.support.audits import ROOT, environment
from tests.support.programs import require
from tests.support.sites import article, canonical, page
from tests.support.synthetic import audit_offline

RECIPES = re.findall(
    r"^### ([^\n]+)\n.*?```(\w+)\n(.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"), re.M | re.S
)
EXPECTED = {
    "URLs with a critical finding to fix": r"\A/about\n/about/\n(/.*\n){10}\Z",
    "Each copy and the URL to keep, as CSV": r'\A"/about","/about/"\n(.*\n){5}\Z',
    "The tasks and their actions": r"(?m)^4\t[^\t]*\bref\b[^\t]*\t.*canonical",
    "Findings by code": r"CRITICAL +exact_duplicate +12\n",
    "Pages just under the threshold": r"\A +page_url.*\n.*/blog/perfect-cup/ +/guides/steeping/ +0\.2",
    "Duplicates by section": r"\('delivery', 8, 8\), \('tea', 9, 8\)",
    "The most linked copies": r"\('/tea/assam/\?ref=offers', 1, '/tea/assam/'\)",
    "Check a file against its schema": r"\A32 rows are valid\n\Z",
}
_RUN_SQL = "import duckdb, sys; print(duckdb.sql(sys.argv[1]).fetchall())"


@pytest.fixture(scope="module")
def spotless(tmp_path_factory):
    """No cluster, no finding and no task."""
    audit = audit_offline(tmp_path_factory.mktemp("spotless"), {"/": page(article("home"), canonical("/"))})
    assert (audit.clusters, audit.rows["/"]["findings"], audit.summary["tasks"]) == ([], [], [])
    return audit


def output_of(language, code, audit):
    if language == "sh":
        require("jq")
    program = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"], "sql": [sys.executable, "-c", _RUN_SQL]}[language]
    done = subprocess.run([*program, code], cwd=audit.out, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.replace(audit.origin, "")


@pytest.mark.parametrize(("title", "language", "code"), RECIPES, ids=[recipe[0] for recipe in RECIPES])
def test_recipe(demo, spotless, title, language, code):
    assert re.search(EXPECTED[title], output := output_of(language, code, demo)), output
    assert not re.search(EXPECTED[title], output_of(language, code, spotless))


def test_no_recipe_is_missed():
    assert [title for title, _, _ in RECIPES] == list(EXPECTED)
