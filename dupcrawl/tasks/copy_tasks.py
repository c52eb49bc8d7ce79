"""A task for each pattern of copies."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Severity, Visit
from dupcrawl.tasks.advice import steps
from dupcrawl.tasks.advice.causes import OTHER_LANGUAGE, OTHER_SITE, SIMILAR_PAGES
from dupcrawl.tasks.advice.for_copies import advise_on_copies
from dupcrawl.tasks.copies import Copy, clearest
from dupcrawl.tasks.destinations import Destinations
from dupcrawl.tasks.patterns import TRACKING, Kind, Pattern
from dupcrawl.tasks.references import References
from dupcrawl.tasks.substitutions import differing_parameters, substitution_for
from dupcrawl.tasks.task import Action, Fix, Task
from dupcrawl.urls.differences import DIFFERENT_PATH, PARAMETER, PARAMETER_ORDER

_CAUSES = {Kind.PARAMETER_ORDER: PARAMETER_ORDER, Kind.LANGUAGE: OTHER_LANGUAGE, Kind.OTHER_SITE: OTHER_SITE}


@dataclass
class CopyTasks:
    facts: Facts
    remedies: dict[Visit, Action]
    destinations: Destinations
    references: References

    def task(self, pattern: Pattern, copies: list[Copy]) -> Task:
        copies = sorted(copies, key=lambda copy: copy.page.url)
        substitution = substitution_for(pattern, copies, self.facts)
        rule = substitution.measured(self.facts) if substitution else None
        cause = _cause(pattern, copies)
        advice = advise_on_copies(pattern, copies, rule, self.facts)
        return Task(
            pattern=f"{pattern.kind.name} {pattern.name} {pattern.new} {pattern.is_second_step}",
            cause=cause,
            severity=Severity.CRITICAL if any(copy.is_exact for copy in copies) else Severity.WARNING,
            advice=advice,
            urls=self._originals([clearest(copies), *copies]),  # first the example that the advice names
            fixes=partial(self._fixes, pattern, copies, cause),
            rule=rule,
        )

    def _originals(self, copies: list[Copy]) -> dict[Visit, str | None]:
        """Where an original is among the task's own URLs, the one that it gives way to stands in its place."""
        originals = {copy.page: copy.original for copy in copies}
        return {
            copy.page: self.facts.keeper(copy.page, copy.cluster) if copy.original in originals else copy.original.url
            for copy in copies
        }

    def _fixes(self, pattern: Pattern, copies: list[Copy], cause: str) -> Iterator[Fix]:
        for copy in copies:
            page, remedy = copy.page, self.remedies[copy.page]
            if remedy == Action.ADVICE:
                sentence = steps.for_undecided_copy(pattern.kind, copy.is_exact)
                yield Fix(remedy, page.url, copy.original.url, cause, sentence, review=pattern.kind == Kind.OTHER_SITE)
                continue
            if remedy == Action.REDIRECT:
                yield Fix(remedy, page.url, copy.original.url, cause, steps.REDIRECT)
                yield from self.references.older_redirects(page, copy.original.url)
            else:
                yield from self.references.canonical(page, cause, steps.NAME_IF_SAME)
            yield from self.references.brought_along(page, cause)
            if copy.is_exact:
                yield from self.references.links(page, copy.original.url, cause)
        originals = dict.fromkeys(copy.original for copy in copies if self.remedies[copy.page] != Action.ADVICE)
        for original in originals:
            is_settled = original.canonical in (None, self.destinations.of(original))
            if not is_settled and not self.destinations.is_retired(original):
                yield from self.references.canonical(original, "preferred_url")


def _cause(pattern: Pattern, copies: list[Copy]) -> str:
    if pattern.kind == Kind.RESPELLING:
        return pattern.name
    if pattern.kind == Kind.PARAMETERS:
        names = differing_parameters(copies) if pattern.name == TRACKING else pattern.name.split("&")
        return PARAMETER + names[0]
    if pattern.kind in _CAUSES:
        return _CAUSES[pattern.kind]
    return DIFFERENT_PATH if any(copy.is_exact for copy in copies) else SIMILAR_PAGES
