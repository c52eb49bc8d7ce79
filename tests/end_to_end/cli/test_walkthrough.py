"""The walk-through's commands, as written, against nginx."""

import re
import shlex

from tests.support.audits import ROOT, dupcrawl
from tests.support.programs import public_folder
from tests.support.sites import article, links, page
from tests.support.web_servers import nginx

EXAMPLE = "https://example.org"


def run_all(block, origin, folder):
    for line in block.replace(EXAMPLE, origin).splitlines():
        done = dupcrawl(*shlex.split(line)[1:], cwd=folder)
        assert done.returncode == 0, done.stderr
        yield done.stdout.replace(origin, EXAMPLE)


def test_the_walk_through_ends_in_a_proven_fix(tmp_path):
    text = (ROOT / "docs/walkthrough.md").read_text("utf-8")
    *auditing, verifying, comparing = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    with public_folder() as root:
        (root / "about").mkdir()
        (root / "about/index.html").write_text(page(article("about")))
        (root / "index.html").write_text(page(article("home"), around=links("/about/", "/about/index.html")))
        with nginx(root) as server:
            assert "FAIL" in "".join(run_all("".join(auditing), server.origin, tmp_path))
        with nginx(root, tmp_path / "before/redirects.nginx.conf", server.port):
            verified, _, said = run_all(verifying + comparing, server.origin, tmp_path)
    assert verifying.split()[-1] in (tmp_path / "tickets.md").read_text("utf-8")
    assert f"```text\n{verified}```" in text
    assert said.startswith("Fixed:")
    assert "CRITICAL exact_duplicate (2)" in said.partition("\n\n")[0]
    assert re.search(r"New:\n  NOTICE linked_redirect \(1\)\n.*\n\n", said)  # the link that `verify` noted
