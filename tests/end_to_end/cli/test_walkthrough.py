"""The walk-through's commands, as written, against nginx."""

import re
import shlex

from tests.support.audits import ROOT, dupcrawl
from tests.support.programs import public_folder
from tests.support.sites import article, links, page
from tests.support.web_servers import nginx


def run_all(block, origin, folder):
    for line in block.replace("https://example.org", origin).splitlines():
        done = dupcrawl(*shlex.split(line)[1:], cwd=folder)
        assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_walk_through_ends_in_a_proven_fix(tmp_path):
    *auditing, proving = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/walkthrough.md").read_text("utf-8"), re.DOTALL)
    with public_folder() as root:
        (root / "about").mkdir()
        (root / "about/index.html").write_text(page(article("about")))
        (root / "index.html").write_text(page(article("home"), around=links("/about/", "/about/index.html")))
        with nginx(root) as server:
            assert "FAIL" in run_all("".join(auditing), server.origin, tmp_path)
        with nginx(root, tmp_path / "before/redirects.nginx.conf", server.port):
            said = run_all(proving, server.origin, tmp_path)
    assert said.startswith("Fixed:")
    assert "CRITICAL exact_duplicate (2)" in said.partition("\n\n")[0]
    assert " 0 new" in said
