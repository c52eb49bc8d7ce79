"""Tells the arguments of a user's subclass from the audit's options."""

import difflib
import inspect
from dataclasses import fields
from typing import Any

from dupcrawl.options.table import Options

OPTION_NAMES = frozenset(option.name for option in fields(Options))
_TYPO_SIMILARITY = 0.8


def split_arguments(spider_class: type, base: type, arguments: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments for the spider's `__init__`, and those for the audit, which refuses any that it does not know."""
    subclasses = [ancestor for ancestor in spider_class.__mro__ if ancestor not in base.__mro__]
    parameters = {name for subclass in subclasses for name in _parameters_of_init(subclass)}
    attributes = {name for subclass in subclasses for name in vars(subclass)}
    takes_any = bool(subclasses) and inspect.getfullargspec(spider_class).varkw is not None

    def is_for_spider(name: str) -> bool:
        if name in parameters:
            return True
        if name in OPTION_NAMES or not takes_any:
            return False
        is_misspelled_option = bool(difflib.get_close_matches(name, OPTION_NAMES, cutoff=_TYPO_SIMILARITY))
        return name in attributes or not is_misspelled_option

    for_spider = {name: value for name, value in arguments.items() if is_for_spider(name)}
    for_audit = {name: value for name, value in arguments.items() if name in OPTION_NAMES or name not in for_spider}
    return for_spider, for_audit


def _parameters_of_init(subclass: type) -> list[str]:
    if "__init__" not in vars(subclass):
        return []
    signature = inspect.getfullargspec(vars(subclass)["__init__"])
    return [*signature.args[1:], *signature.kwonlyargs]
