"""What the dry run leaves open waits for someone to write or decide something."""

from dupcrawl.model import Severity
from dupcrawl.tasks.dry_run import Trial
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import Directions
from dupcrawl.tasks.task import Change
from dupcrawl.tasks.waiting.copies import OpenCopies
from dupcrawl.tasks.waiting.findings import OpenFindings
from dupcrawl.tasks.waiting.reasons import advice

_UNSAFE = advice(
    "unsafe",
    "Pages need a change that would break a canonical, sitemap entry or hreflang link{at}",
    "The usual change was tried on the crawl, and raised a new fault on these pages or on those that name them.",
    "Read each URL's findings, and change it together with the pages that name it.",
    cause="unsafe",
)


class Waiting:
    def __init__(self, fates: Fates, trial: Trial, directions: Directions) -> None:
        copies = OpenCopies(fates, trial, directions)
        findings = OpenFindings(fates, trial, copies.partly_copied)
        self.preferred = copies.preferred
        self.changes = [
            Change(page, _UNSAFE, severity=fates.gravity(page) or Severity.WARNING)
            for page in sorted(fates.vetoed, key=lambda page: page.url)
        ]
        self.changes += [*copies.changes, *findings.of_sites()]
        self.changes += findings.of_urls({change.visit.url for change in self.changes})
