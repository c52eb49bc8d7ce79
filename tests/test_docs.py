"""The manual against the product."""

import re
import tomllib
from dataclasses import fields

import pytest

from dupcrawl.options.static_hosts import HOSTS
from dupcrawl.options.table import Options
from dupcrawl.rules.judging import RULES
from tests.support.audits import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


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


def test_the_table_of_hosts_has_every_host():
    table = text_of("builds-and-nightly-audits.md").split("| `host` |")[1].split("\n\n")[0]
    assert set(re.findall(r"`([\w-]+)`", table)) == set(HOSTS)


def test_the_table_of_layers_has_every_layer():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    layers = set(re.findall(r"\w+", " ".join(contracts[0]["layers"]))) - {"__main__"}
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", text_of("internals/architecture.md"), re.MULTILINE))
    assert set(re.findall(r"`(\w+)", first_cells)) == layers


def anchors_of(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), path
