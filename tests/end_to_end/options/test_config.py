from dupcrawl.cli.main import main
from tests.support.audits import FAST, dupcrawl, with_home
from tests.support.sites import article, page, serving


def test_audits_takes_its_database_from_the_file(config, db, capsys):
    assert main(["audits", "--config", config(f"db = '{db}'")]) == 0
    assert capsys.readouterr().out.startswith("NAME")


def test_one_file_serves_crawl_and_analyze(config, tmp_path):
    with serving(with_home({"/a": page(article("a")), "/thin": page("Soon")})) as server:
        path = config(f"start = '{server.origin}'\nout = 'audit'\nprobe = false\nfail_on = 'critical,thin_content'")
        done = dupcrawl("crawl", "--config", path, *FAST)
    assert done.returncode == 3
    assert done.stderr.endswith("1 actionable finding reaches fail_on=critical,thin_content.\n")
    analyze = ["analyze", str(tmp_path / "project" / "audit"), "--config", path]
    assert main(analyze) == 3
    assert main([*analyze, "--fail-on", "critical,soft_404"]) == 0
