import subprocess
import sys

import pytest

from tests.support.audits import ROOT


def test_the_api_imports_neither_scrapy_nor_datasketch():
    script = "import sys, dupcrawl; print(dupcrawl.extract_text('<p>Hi'), {'scrapy', 'datasketch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "Hi set()\n"


@pytest.mark.parametrize("module", ["cli.main", "settings", "commands.crawl", "spiders.site", "pipelines"])
def test_each_entry_point_can_be_the_first_import(module):
    subprocess.run([sys.executable, "-c", f"import dupcrawl.{module}"], cwd=ROOT, check=True)
