"""What a task says about a pattern of copies."""

import re
from collections import Counter
from dataclasses import dataclass

from dupcrawl.analysis.duplicates.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.tasks.advice import platforms
from dupcrawl.tasks.advice.naming import listed, pair_of, parameter_forms, path_forms, path_of, short, where
from dupcrawl.tasks.copies import Copy, clearest
from dupcrawl.tasks.facets import is_facets
from dupcrawl.tasks.mining import is_first_page
from dupcrawl.tasks.patterns import TRACKING, Kind, Pattern
from dupcrawl.tasks.remedies import is_same_page
from dupcrawl.tasks.substitutions import differing_parameters
from dupcrawl.tasks.task import Advice, UrlRule
from dupcrawl.urls import differences as causes
from dupcrawl.urls import site_of, split
from dupcrawl.urls.parameters import Role, role_of

_SPLIT = "Search engines show only one URL for a text, perhaps the wrong one, and links to the others count for less."
_ALIKE = "Search engines tend to show only one of several pages that say the same, and to leave the rest out."
_NUMBERED_NODE = re.compile(r"/node/[0-9]+$")
_USE_RULES = "The nginx and Apache files of this audit have the rules."
_RESPELLING_TITLES = {
    causes.TRAILING_SLASH: "Pages answer both with and without a trailing slash",
    causes.INDEX_FILE: "Pages answer both with and without an index file in the URL",
    causes.EXTENSION: "Pages answer both with and without a file extension",
    causes.LETTER_CASE: "Pages answer in both upper and lower case",
    causes.DOUBLE_SLASH: "Pages also answer with a doubled slash in the URL",
    causes.SCHEME: "Pages answer over both http and https",
    causes.HOST: "Pages answer both with and without www.",
}
_GROUP_TITLES = {
    ClusterKind.EXACT: "Unrelated URLs have the same text",
    ClusterKind.NEAR: "Pages have nearly the same text",
    ClusterKind.SAME_BODY: "Pages share their main text under different names",
}


def advise_on_copies(pattern: Pattern, copies: list[Copy], rule: UrlRule | None, facts: Facts) -> Advice:
    advice = _Adviser(pattern, copies, facts).advice()
    return advice._replace(why=f"{advice.why} {_evidence(clearest(copies), rule)}")


def _evidence(example: Copy, rule: UrlRule | None) -> str:
    if rule is None:
        return f"For example, {pair_of(example)}."
    if not rule.exceptions:
        return f"For example, {pair_of(example)}, and no crawled pair of this form differs."
    total = rule.pairs + rule.exceptions
    return (
        f"For example, {pair_of(example)}. But {rule.exceptions:,} of the {total:,} crawled pairs of this form "
        "differ, so change only the listed URLs."
    )


@dataclass
class _Adviser:
    pattern: Pattern
    copies: list[Copy]
    facts: Facts

    def advice(self) -> Advice:
        match self.pattern.kind:
            case Kind.RESPELLING:
                return self._respelling()
            case Kind.PARAMETERS if is_facets(self.pattern):
                return self._facets()
            case Kind.PARAMETERS:
                return self._parameters()
            case Kind.PARAMETER_ORDER:
                action = "Write the parameters in one order in every link, and name that URL as canonical."
                return Advice("Pages answer with their parameters in more than one order", _SPLIT, action)
            case Kind.VERSION:
                return self._versions()
            case Kind.LANGUAGE:
                return self._languages()
            case Kind.OTHER_SITE:
                return self._other_site()
            case Kind.FULL_TEXT_IN_LIST:
                return self._full_text_in_lists()
            case Kind.OVERLAPPING_LISTS:
                return self._overlapping_lists()
            case Kind.FOLDERS:
                return self._folders()
            case Kind.PREFIX | Kind.SUFFIX | Kind.NAME_ENDING:
                return self._affix()
            case Kind.FARM:
                return self._farm()
            case Kind.NONE:
                return self._no_pattern()

    @property
    def _urls(self) -> list[str]:
        return [copy.page.url for copy in self.copies]

    @property
    def _are_exact(self) -> bool:
        return all(copy.is_exact for copy in self.copies)

    def _with_setting(self, action: str, change: str) -> str:
        return platforms.with_setting(action, change, self.copies[0].page.url, self.facts.site)

    def _respelling(self) -> Advice:
        first = self.copies[0]
        is_origin = self.pattern.name in (causes.SCHEME, causes.HOST)
        kept = split(first.original.url).origin if is_origin else path_of(first.original.url)
        action = (
            f"Redirect each copy permanently to the form to keep, as in {kept}, and link only to that. {_USE_RULES}"
        )
        if not any(copy.is_exact for copy in self.copies):
            action = f"The two forms differ a little, so check why. Then have each name the form to keep, as in {kept}."
        return Advice(_RESPELLING_TITLES[self.pattern.name], _SPLIT, self._with_setting(action, self.pattern.name))

    def _parameters(self) -> Advice:
        names = differing_parameters(self.copies)
        forms = listed(f"?{form}" for form in parameter_forms(self.copies, self.facts))
        roles = set(map(role_of, names))
        if self.pattern.name == TRACKING:
            action = (
                f"Have every page name its own URL without {forms} as canonical, and leave "
                "tracking parameters out of internal links. Do not redirect them, or campaigns lose their figures."
            )
            return Advice(f"Tracking or session parameters make copies of pages: {forms}", _SPLIT, action)
        if all(set(names) & set(_names_in(copy.original.url)) for copy in self.copies):
            return self._values_of_a_parameter(forms)
        if roles == {Role.PAGER} and "=" in forms:
            return _first_page_again(forms)
        if roles <= {Role.SORTING, Role.PAGE_SIZE, Role.FILTER}:
            action = f"Have the listed pages name their URL without {forms} as canonical. The controls can stay."
            if "=" in forms:
                action += " Leave the other values as they are."
            return Advice(f"Sorted or filtered lists repeat the plain list: {forms}", _SPLIT, action)
        action = (
            f"Have the listed pages name their URL without {forms} as canonical. Where visitors gain nothing from "
            "it, take it out of the links too."
        )
        return Advice(
            f"URLs with {forms} repeat the page without {'it' if len(names) == 1 else 'them'}", _SPLIT, action
        )

    def _facets(self) -> Advice:
        counts = Counter(name for copy in self.copies for name in differing_parameters([copy]))
        names = listed(f"?{name}" for name, _ in counts.most_common())
        action = (
            "Mend this once, in the template that writes these links. If it is a search or a tool, mark it noindex. "
            "Otherwise have each listed page name the URL that it repeats as canonical, and leave out of the links "
            "the parameters that change nothing. Later pages, and filters that should be found, stay as they are."
        )
        return Advice(f"Combinations of {names} make copies{self._place}", _SPLIT, action)

    def _values_of_a_parameter(self, forms: str) -> Advice:
        title = f"Pages are alike whatever the value of {forms}{self._place}"
        action = (
            "If this is a form or a tool, mark it noindex in its template. If each value should be found in search, "
            "give it text of its own; otherwise name one URL as canonical."
        )
        return Advice(title, _ALIKE, action)

    def _versions(self) -> Advice:
        folders = filter(None, map(self.facts.sections.version_folder, self._urls))
        others = listed(sorted({folder.name for folder in folders}))
        current = f"version {self.pattern.new}" if self.pattern.new else "the current version"
        why = "Searchers may land on an outdated page, and links are spread over all versions."
        action = (
            f"In {others}, have each listed page name its counterpart in {current} as canonical. Do not redirect: "
            "readers of those versions still need them."
        )
        title = f"Pages of other versions ({others}) repeat {current}"
        return Advice(title, why, self._with_setting(action, platforms.OLD_VERSIONS))

    def _languages(self) -> Advice:
        sections = listed(sorted({self._language_name(copy.page.url, copy.page.language) for copy in self.copies}))
        first = self.copies[0].original
        why = "Search engines take them for duplicates, and may show a visitor the wrong version or none."
        action = (
            "Translate the listed pages. Where the text is meant to be the same, or until then, have all versions "
            "of a page name each other with hreflang. Do not redirect them."
        )
        title = f"Pages in {sections} have the same text as in {self._language_name(first.url, first.language)}"
        return Advice(title, why, action)

    def _language_name(self, url: str, declared: str | None) -> str:
        folder = self.facts.sections.language_folder(url)
        if folder:
            return folder.path
        return f"the main section ({declared})" if declared else "the main section"

    def _other_site(self) -> Advice:
        originals = listed(sorted({site_of(copy.original.url) for copy in self.copies}))
        action = (
            "Decide which site published each text first; the pages cannot tell. Have the copy name the original as "
            "canonical or carry noindex. If you do not run the other site, ask its owner."
        )
        why = "Search engines pick one site to show for a text, and it need not be the author's."
        return Advice(f"Pages on {short(self.pattern.name)} repeat pages on {originals}", why, action)

    def _full_text_in_lists(self) -> Advice:
        why = "A list that holds a whole post competes with the post itself."
        action = "Show an excerpt of each item in the list's template, or mark lists with a single item noindex."
        title = f"Lists print their items in full{self._place}"
        return Advice(title, why, self._with_setting(action, platforms.EXCERPTS))

    def _overlapping_lists(self) -> Advice:
        action = (
            "Merge tags or categories that mean the same, and redirect the one that goes. Mark archives that only "
            "repeat the main list noindex, such as that of a site's only author."
        )
        return Advice(f"Lists show the same items as other lists{self._place}", _ALIKE, action)

    def _folders(self) -> Advice:
        copied, kept = path_forms(self.pattern, self.copies)
        first = self.copies[0]
        action = (
            f"Change the link in the listing template to the page's one address, as {path_of(first.original.url)} "
            f"instead of {path_of(first.page.url)}, and have the copies name that address as canonical."
        )
        title = f"Pages also answer under category folders: {copied} repeats {kept}"
        if copied == kept:
            title = f"The same pages answer under several folders: {copied}"
        return Advice(title, _SPLIT, self._with_setting(action, platforms.CATEGORY_IN_LINKS))

    def _affix(self) -> Advice:
        copied, kept = path_forms(self.pattern, self.copies)
        if is_first_page(self.pattern):
            return _first_page_again(copied)
        original = "the page that they belong to" if kept in ("*", "/*") else kept
        if not is_same_page(self.pattern) and not self._are_exact:
            action = (
                "Compare a few pairs. If each pair is one thing, keep one page and have the other name it as "
                "canonical. If they are two things, say on each page what sets it apart."
            )
            return Advice(f"Pages at {copied} say nearly the same as those at {kept}", _ALIKE, action)
        action = f"In the template for {copied}, name the original as canonical, or add noindex."
        if self._are_exact:
            action += " If visitors gain nothing from these URLs, also change the links that lead to them."
        return Advice(f"URLs at {copied} repeat {original}", _SPLIT, action)

    def _farm(self) -> Advice:
        if self._are_exact:
            action = (
                "Check what these URLs are meant to show. If it is one page, have them name it as canonical, or mark "
                "them noindex. If each should have its own content, the template is failing to put it into the HTML."
            )
            return Advice(f"Many URLs show one and the same text{self._place}", _SPLIT, action)
        why = (
            "Pages that differ in a few words each look like doorway pages, and search engines leave most of them out."
        )
        action = (
            "Give each page that should be found facts of its own. Merge the rest into one page that lists the "
            "variants, or mark them noindex."
        )
        return Advice(f"Many pages are one text with a few words changed{self._place}", why, action)

    @property
    def _place(self) -> str:
        return where(self._urls, self.facts.site)

    def _no_pattern(self) -> Advice:
        kinds = Counter(copy.cluster.kind for copy in self.copies)
        title = _GROUP_TITLES[next(iter(kinds))] if len(kinds) == 1 else "Pages have the same or nearly the same text"
        action = (
            "Their URLs follow no pattern, so decide pair by pair. Where two URLs are one thing, keep one and have "
            "the other redirect to it or name it as canonical. Where they are two things, give each text of its own."
        )
        # A URL that names another copy as canonical is that page again, and no further pair to decide.
        pairs = {copy.page.canonical if copy.page.names_other_canonical else copy.page.url for copy in self.copies}
        more = f", and {len(pairs) - 1:,} more" if len(pairs) > 1 else ""
        if any(_NUMBERED_NODE.search(url) for url in self._urls):
            action = self._with_setting(action, platforms.NUMBERED_NODE)
        return Advice(f"{title}: {pair_of(clearest(self.copies))}{more}", _ALIKE, action)


def _first_page_again(form: str) -> Advice:
    action = (
        f"In the pager, link to the list's own URL instead of {form}, and name that URL as canonical on the listed "
        "pages. Later pages must go on naming themselves."
    )
    return Advice(f"A list's first page appears again at {form}", _SPLIT, action)


def _names_in(url: str) -> list[str]:
    return causes.parameter_names(causes.differences(url, url.partition("?")[0]))
