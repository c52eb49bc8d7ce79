"""The manual against the product."""

import re
from dataclasses import fields

import pytest

from dupcrawl.options.table import Options
from dupcrawl.rules.judging import RULES
from tests.support.audits import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_the_table_of_findings_has_every_rule_with_its_severity():
    rows = re.findall(r"^\| `(\w+)` \| ([A-Z]+) \|", text_of("findings.md"), re.MULTILINE)
    assert dict(rows) == {code: rule.severity for code, rule in RULES.items()}


def test_the_table_of_options_has_every_option():
    table = text_of("reference.md").split("## Options")[1].split("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == {option.name for option in fields(Options)}


def test_the_python_example_holds():
    (example,) = re.findall(r"```python\n(.*?)```", text_of("reference.md"), re.DOTALL)
    assert "assert" in example
    exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
