import subprocess
import sys

import pytest

from tests.support.audits import ROOT


def test_the_api_does_not_import_scrapy():
    script = "import sys, dupcrawl; print(dupcrawl.extract_text('<p>Hi'), 'scrapy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "Hi False\n"


def test_a_process_that_reads_pages_imports_no_large_library_but_numpy():
    large = {"scrapy", "twisted", "scipy", "lxml", "jinja2"}
    script = f"import sys, dupcrawl.crawling.parallel_reading; print({large} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"


@pytest.mark.parametrize("module", ["cli.main", "settings", "commands.crawl", "spiders.site", "pipelines"])
def test_each_entry_point_can_be_the_first_import(module):
    subprocess.run([sys.executable, "-c", f"import dupcrawl.{module}"], cwd=ROOT, check=True)
