import subprocess
import sys

from tests.support.audits import ROOT


def test_the_api_imports_neither_scrapy_nor_datasketch():
    script = "import sys, dupcrawl; print(dupcrawl.extract_text('<p>Hi'), {'scrapy', 'datasketch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "Hi set()\n"
