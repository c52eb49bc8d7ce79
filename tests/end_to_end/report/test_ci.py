"""The manual's gate, run as its page has it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs

import yaml

from dupcrawl.cli.main import main
from tests.support.audits import ROOT, crawl, dupcrawl, environment, with_home
from tests.support.builds import build
from tests.support.sites import article, links, page, serving

BLOCKS = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.DOTALL)
GENERATOR = "#!/bin/sh\nrm -rf site && cp -r docs site\n"


def block(opening):
    return next(block for block in BLOCKS if block.startswith(opening))


def test_the_gate_lets_an_old_copy_pass_and_fails_on_a_new_one_and_a_lost_page(tmp_path):
    pages = {f"docs/{name}/index.html": page(article(name)) for name in "abcde"}
    pages |= {"docs/index.html": page(article("home")), "docs/old/index.html": page(article("a"))}
    build(
        tmp_path, pages | {"dupcrawl.toml": block("folder"), "gate.sh": block("# sh gate.sh"), "bin/mkdocs": GENERATOR}
    )
    (tmp_path / "bin/mkdocs").chmod(0o755)
    path = os.pathsep.join([str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])

    def shell(script, **variables):
        env = environment(PATH=path, **variables)
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True)

    def commit():
        assert shell("git add docs && git -c user.name=a -c user.email=a@example.org commit -m change").returncode == 0

    assert shell("git init && mkdocs build").returncode == 0
    for line in (*block("mkdocs build").splitlines()[1:], block("rm -rf audit\n").splitlines()[1]):
        assert dupcrawl(*line.split()[1:], cwd=tmp_path).returncode == 0
    commit()
    build(tmp_path, {"docs/copy/index.html": page(article("b"))})
    (tmp_path / "docs/e/index.html").unlink()
    commit()

    step = yaml.safe_load(block("# .github"))["jobs"]["gate"]["steps"][3]["run"]
    assert shell(step).returncode == 3
    comment = (tmp_path / "audits/comment.md").read_text()
    assert "- `/e/` answers 404\n" in comment
    assert "- `/copy/` repeats `/b/`\n" in comment
    assert "/old/" not in comment

    with serving({}) as gitlab:
        received = []

        class Notes(gitlab.RequestHandlerClass):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                received.append((self.path, self.headers["PRIVATE-TOKEN"], parse_qs(body)["body"]))
                self.send_response(201)
                self.send_header("Content-Length", "0")
                self.end_headers()

        gitlab.RequestHandlerClass = Notes
        job = yaml.safe_load(block("# .gitlab"))["duplicates"]
        names = {"CI_API_V4_URL": gitlab.origin, "CI_MERGE_REQUEST_PROJECT_ID": "7", "CI_MERGE_REQUEST_IID": "3"}
        assert shell("\n".join(job["after_script"]), COMMENT_TOKEN="word", **names).returncode == 0
    assert received == [("/projects/7/merge_requests/3/notes", "word", [comment])]


def test_a_copy_behind_a_limit_is_not_new_but_one_that_was_added_is(tmp_path, capsys):
    site = {"/a": page(article("a"), around=links("/deep")), "/b": page(article("b"))}
    site = with_home(site) | {"/deep": page(article("deep"), around=links("/deeper")), "/deeper": page(article("a"))}
    with serving(site) as server:
        crawl(tmp_path / "old", start=server.origin, depth=1, probe=0)
        server.site |= {"/b": page(article("b"), around=links("/added")), "/added": page(article("b"))}
        crawl(tmp_path / "new", start=server.origin, probe=0)
    assert main(["diff", str(tmp_path / "old"), str(tmp_path / "new"), "--json"]) == 0
    found = json.loads(capsys.readouterr().out.replace(server.origin, ""))
    copies = {name: [it["page_url"] for it in found[name] if it["code"] == "exact_duplicate"] for name in found}
    assert (copies["new"], copies["unseen_before"]) == (["/added", "/b"], ["/a", "/deeper"])
