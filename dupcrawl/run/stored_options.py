"""The options of a stored audit, which someone else may have written, and so may not name just any function."""

import importlib.util
import logging
import pkgutil
import re
import sys
import sysconfig
from collections.abc import Mapping
from functools import cache, partial
from importlib import metadata
from importlib.machinery import ModuleSpec
from itertools import accumulate
from pathlib import Path
from typing import Any

from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.model import Json
from dupcrawl.options.table import Options

logger = logging.getLogger(__name__)

_INSTALLERS = ("pip", "setuptools", "pkg_resources", "_distutils_hack")
# The rest of dupcrawl opens files and connections.
_TEXT_PACKAGE = "dupcrawl.content."


def restore(stored: Json) -> Options:
    """The stored options, for a run that calls none of their functions."""
    try:
        return Options.restored(stored)
    except ArgumentError as error:
        raise AuditError(f"The audit's stored options are damaged: {error}") from None
    except (AttributeError, TypeError):
        raise AuditError("The audit's stored options are damaged.") from None


def restore_to_run(stored: Json, given: Mapping[str, Any], folder: Path | None) -> Options:
    """The stored options. A function that this run does not name itself must be dupcrawl's or the user's own."""
    options = restore(stored)
    for option in FUNCTION_OPTIONS:
        function = getattr(options, option)
        if option in given or function == getattr(Options, option):
            continue
        if origin := _foreign_origin(function, folder):
            raise ArgumentError(
                f"The audit names {function} as its {option}, which comes from {origin} and was not called; "
                f"give --{option} {function} if you trust it, or --{option}= for the built-in one."
            )
        logger.warning("The audit names %s as its %s, so this run calls it.", function, option)
    return options


def _foreign_origin(name: str, folder: Path | None) -> str | None:
    """Where a function comes from, unless it may be called. Importing runs code, so each module is judged first."""
    for module in accumulate(re.split("[.:]", name), lambda package, part: f"{package}.{part}"):
        spec = _spec_of(module)
        if not spec:
            break
        if origin := _foreign_module(spec, folder):
            return origin
        if spec.submodule_search_locations is None:
            break
    try:
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        return None  # it cannot be called, and `Stages.of` says why
    return _foreign_definition(function, folder)


def _foreign_definition(function: object, folder: Path | None) -> str | None:
    """A name can lead through a module's imports, as `plugin.os.remove` does."""
    while isinstance(function, partial):
        function = function.func
    module = getattr(function, "__module__", None) or "builtins"
    if module.partition(".")[0] == "dupcrawl" and not module.startswith(_TEXT_PACKAGE):
        return "a part of dupcrawl that does not work on text"
    spec = _spec_of(module)
    return _foreign_module(spec, folder) if spec else "no module that can be found"


def _spec_of(module: str) -> ModuleSpec | None:
    try:
        return importlib.util.find_spec(module)
    except ImportError:
        return None
    except ValueError:  # a script that is running has none
        return ModuleSpec(module, None, origin=getattr(sys.modules.get(module), "__file__", None))


def _foreign_module(spec: ModuleSpec, folder: Path | None) -> str | None:
    package = spec.name.partition(".")[0]
    if package == "dupcrawl":
        return None
    places = [Path(place) for place in (spec.origin, *(spec.submodule_search_locations or ())) if place]
    if package in sys.stdlib_module_names or any(map(_is_in_pythons_library, places)):
        return "Python's library"
    if folder and any(_is_inside(place, folder) for place in places):
        return "the audit's folder"
    if package in _INSTALLERS or package in _packages_of_dependencies():
        return f"the library {package}"
    return None


def _is_inside(path: Path, folder: Path) -> bool:
    """Whether the path leads through the folder, under any spelling and also by way of a link."""
    parents = (path, *path.absolute().parents, *path.resolve().parents)
    return folder.exists() and any(parent.exists() and parent.samefile(folder) for parent in parents)


def _is_in_pythons_library(path: Path) -> bool:
    """For what `stdlib_module_names` leaves out, such as Python's own tests."""
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return not is_installed and _is_inside(path, Path(sysconfig.get_path("stdlib")))


@cache
def _packages_of_dependencies() -> set[str]:
    """The top-level packages of all that dupcrawl requires, directly or not, with every extra that is installed."""
    providers = metadata.packages_distributions()
    required = _required_by("dupcrawl")
    if not required:  # run from a checkout that was never installed, so any library may be one
        return set(providers)
    unread = set(required)
    while unread:
        found = _required_by(unread.pop()) - required
        required |= found
        unread |= found
    return {package for package, names in providers.items() if required.intersection(map(_project_name, names))}


def _required_by(project: str) -> set[str]:
    try:
        return set(map(_project_name, metadata.requires(project) or ()))
    except metadata.PackageNotFoundError:
        return set()


def _project_name(requirement: str) -> str:
    name = re.split(r"[^\w.-]", requirement or "")[0]
    return re.sub(r"[-_.]+", "-", name).lower()
