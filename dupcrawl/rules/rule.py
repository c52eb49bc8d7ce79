"""What a rule is. A module's rules are found by looking, so none can be left unregistered."""

from collections.abc import Callable
from enum import Enum, auto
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


class Rule(NamedTuple):
    code: str
    severity: Severity
    message: str
    rests_on: Basis
    check: Callable[..., Any]


def rule(severity: Severity, message: str, rests_on: Basis) -> Callable[[Callable[..., Any]], Rule]:
    """Make a function a rule. Its name is the finding's code."""
    return lambda check: Rule(check.__name__, severity, message, rests_on, check)


def rules_in(*modules: ModuleType) -> list[Rule]:
    return [value for module in modules for value in vars(module).values() if isinstance(value, Rule)]
