"""How each URL should end up. The first step that has a reason for a URL decides its fate."""

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Visit
from dupcrawl.rules.judging import Findings
from dupcrawl.tasks.fates import canonicals, copies, index_bloat
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import Directions


def decide_fates(facts: Facts, findings: Findings, directions: Directions, vetoed: set[Visit]) -> Fates:
    """`vetoed` are the pages whose change did harm in a dry run."""
    fates = Fates(facts, findings, vetoed)
    index_bloat.remove_missing_pages(fates)
    index_bloat.hide_utility_pages(fates)
    index_bloat.hide_needless_archives(fates)
    index_bloat.hide_whole_articles(fates)
    copies.consolidate_copies(fates, directions)
    index_bloat.consolidate_filters(fates)  # once it is known which plain lists stay
    canonicals.mend_canonicals(fates)
    copies.redirect_mirrors(fates)
    return fates
