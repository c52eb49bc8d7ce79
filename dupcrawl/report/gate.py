"""`fail_on`: which findings fail a run, and the exit status that follows."""

from dupcrawl.model import Severity
from dupcrawl.options.parsers import NEVER
from dupcrawl.report.audit_diff.findings import Comparison
from dupcrawl.report.audit_diff.lost_pages import GRAVE_SHARE
from dupcrawl.report.formats import Summary
from dupcrawl.report.summary import EXIT_FAILED, EXIT_FINDINGS, EXIT_PARTIAL
from dupcrawl.report.wording import counted

SEVERITIES = [severity.lower() for severity in Severity]  # gravest first


def reaches(code: str, severity: str, fail_on: str) -> bool:
    """Whether `fail_on` names a finding's code, its severity or a milder one."""
    as_grave_or_milder = SEVERITIES[SEVERITIES.index(severity.lower()) :]
    return any(word == code or word in as_grave_or_milder for word in fail_on.split(","))


def exit_status(summary: Summary, fail_on: str) -> tuple[int, str | None]:
    """The status, and for any but 0 the sentence that explains it."""
    if summary["status"] == "failed":
        return EXIT_FAILED, summary["error"]
    by_code = summary["counts"]["findings"]
    reaching = sum(count["actionable"] for code, count in by_code.items() if reaches(code, count["severity"], fail_on))
    if reaching:
        return EXIT_FINDINGS, _reaching(reaching, "actionable finding", fail_on)
    if fail_on != NEVER and summary["status"] != "complete":
        return EXIT_PARTIAL, f"No finding reaches fail_on={fail_on}, but the audit is partial."
    return 0, None


def diff_exit_status(comparison: Comparison, fail_on: str) -> tuple[int, str | None]:
    """The same for a comparison, which must not pass because the new audit saw too little."""
    if fail_on == NEVER:
        return 0, None
    reaching = sum(reaches(change.code, change.severity, fail_on) for change in comparison.changes.new)
    if reaching:
        return EXIT_FINDINGS, _reaching(reaching, "new finding", fail_on)
    opening = f"No new finding reaches fail_on={fail_on}, but the new audit"
    if not comparison.new.is_complete:
        return EXIT_PARTIAL, f"{opening} is partial."
    pages, losses = comparison.old.pages, comparison.losses
    sound, unknown = ([url for url in urls if pages[url].is_faultless] for urls in (losses.kept, losses.unknown))
    if unknown and len(unknown) >= GRAVE_SHARE * len(sound):
        share = f"{len(unknown):,} of the old one's {counted(len(sound), 'sound page')}"
        return EXIT_PARTIAL, f"{opening} has no answer for {share}, such as {unknown[0]}."
    return 0, None


def _reaching(count: int, noun: str, fail_on: str) -> str:
    verb = "reaches" if count == 1 else "reach"
    return f"{counted(count, noun)} {verb} fail_on={fail_on}."
