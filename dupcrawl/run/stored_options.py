"""The options of a stored audit, which someone else may have written, and so may not choose what code runs."""

from collections.abc import Mapping
from typing import Any

from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.model import Json
from dupcrawl.options.table import Options


def restore(stored: Json) -> Options:
    """The stored options, for a run that calls none of their functions."""
    try:
        return Options.restored(stored)
    except ArgumentError as error:
        raise AuditError(f"The audit's stored options are damaged: {error}") from None
    except (AttributeError, TypeError):
        raise AuditError("The audit's stored options are damaged.") from None


def restore_to_run(stored: Json, given: Mapping[str, Any]) -> Options:
    """The stored options. A function other than the built-in one must be named by this run too."""
    options = restore(stored)
    for option in FUNCTION_OPTIONS:
        function = getattr(options, option)
        if option not in given and function != getattr(Options, option):
            raise ArgumentError(
                f"The audit names {function} as its {option}, which was not called; "
                f"give --{option} {function} if you trust it, or --{option}= for the built-in one."
            )
    return options
