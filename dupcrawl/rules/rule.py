"""What a rule is. A module's rules are found by looking, so none can be left unregistered."""

from collections.abc import Callable
from enum import Enum, StrEnum, auto
from types import ModuleType
from typing import Any, NamedTuple

from dupcrawl.model import Json, Severity


class Basis(Enum):
    """What a finding rests on beside its own URL. A later audit must have seen that too, to call it fixed."""

    PAGE_ALONE = auto()
    CLUSTER = auto()
    CLUSTER_WITHOUT_CANONICAL = auto()
    SOURCES = auto()
    SAME_TITLE = auto()
    SAME_DESCRIPTION = auto()
    CANONICAL_TARGET = auto()
    LINKS_TO_TARGET = auto()
    LINKING_PAGES = auto()
    ALTERNATES = auto()
    SITEMAP = auto()
    MISSING_PAGE_PROBE = auto()
    MIRRORED_PAIRS = auto()
    EXAMPLE_PAGES = auto()


class Hit(NamedTuple):
    """What a rule found. One that is not actionable is shown as handled."""

    evidence: Json
    actionable: bool = True


class Action(StrEnum):
    """A kind of change to a site."""

    REDIRECT = "redirect"
    CANONICAL = "canonical"
    NOINDEX = "noindex"
    REMOVE = "remove"
    LINK = "link"
    SITEMAP = "sitemap"
    HREFLANG = "hreflang"
    ADVICE = "advice"


class Advice(NamedTuple):
    title: str  # what is wrong
    why: str
    action: str


class Rule(NamedTuple):
    code: str
    severity: Severity
    rests_on: Basis
    name: str
    message: str  # in the rows
    meaning: str  # in the report
    advice: Advice | None  # None for copies, where it depends on how they came about
    fix: Action
    check: Callable[..., Any]


def rule(
    severity: Severity,
    rests_on: Basis,
    *,
    name: str,
    message: str,
    meaning: str | None = None,
    advice: Advice | None = None,
    fix: Action = Action.ADVICE,
) -> Callable[[Callable[..., Any]], Rule]:
    """Make a function a rule, whose code is its name. `meaning` is for a message that is fixed but not plain."""
    return lambda check: Rule(check.__name__, severity, rests_on, name, message, meaning or message, advice, fix, check)


def rules_in(*modules: ModuleType) -> list[Rule]:
    return [value for module in modules for value in vars(module).values() if isinstance(value, Rule)]
