from tests.support.audits import Audit, audit_of, dupcrawl
from tests.support.sites import article, page, prose

SITE = {
    "/a": page(article("a", 40)),
    "/close": page(article("a", 39)),
    "/far": page(article("a", 32)),
    **{f"/b{n}": page(f"{article('b')}<p class=x9>{prose(n, 10)}</p>") for n in (1, 2)},
    **dict.fromkeys(["/c", "/print/c"], page(article("c"))),
}


def test_analyze_redoes_the_audit_without_the_site(out, tmp_path, any_db):
    audit = audit_of(SITE, out, db=any_db)
    rows, access = audit.text("pages.jsonl"), {"DUPCRAWL_DB": any_db or ""}
    assert (audit.groups("near"), audit.summary["verdict"]) == ([["/a", "/close", "/far"]], "fail")

    (tmp_path / "accepted.csv").write_text(
        "pattern,code,reason\n/print/*,exact_duplicate,print views\n/x,*,long gone\n"
    )
    flags = ["--threshold", "90%", "--ignore", ".x9", "--accept", tmp_path / "accepted.csv", "--fail-on", "critical"]
    assert dupcrawl("analyze", out, *flags, "--out", tmp_path / "new", env=access).returncode == 3
    changed = Audit(tmp_path / "new", audit.origin)
    assert changed.groups("near") == [["/a", "/close"]]
    assert "exact_duplicate" in changed.codes("/b1")
    assert {"(exact_duplicate)", "(duplicate_not_consolidated)"} <= changed.codes("/c")
    assert changed.cluster("/c")["accepted_because"] == "print views"
    assert changed.warns("/x matched nothing")
    assert audit.text("pages.jsonl") == rows

    assert dupcrawl("analyze", changed.out, env=access).returncode == 0
    assert changed.text("pages.jsonl") == rows


def test_a_folder_without_an_audit(tmp_path):
    done = dupcrawl("analyze", tmp_path)
    assert (done.returncode, "holds no audit" in done.stderr) == (2, True)
