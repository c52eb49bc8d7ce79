"""Writes files whole or not at all: new ones are written beside the old, and then take their places together."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dupcrawl.errors import AuditError


@contextmanager
def replacing(folder: Path, *names: str) -> Iterator[dict[str, Path]]:
    """Paths to write to, which take the files' places only if all went well."""
    paths = {name: folder / f".{name}.part" for name in names}
    remove_leftovers(paths.values())
    try:
        yield paths
        for path in paths.values():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        check_replaceable(folder, names)
        for name, path in paths.items():
            path.replace(folder / name)
    finally:
        for path in paths.values():
            path.unlink(missing_ok=True)


def remove_leftovers(paths: Iterable[Path]) -> None:
    """In a folder that someone sent, a link of such a name would lead the writing to another file."""
    for path in paths:
        path.unlink(missing_ok=True)


def check_replaceable(folder: Path, names: Iterable[str]) -> None:
    """Refuse to replace any of the files unless all can be, so that old and new ones never mix."""
    for path in (folder / name for name in names):
        if path.is_dir():
            raise AuditError(f"Cannot replace {path}, which is a folder; move it, then run dupcrawl analyze.")
        try:
            # This changes nothing, but Windows refuses it for a file that a program has open.
            path.rename(path)
        except FileNotFoundError:
            continue
        except PermissionError:
            raise AuditError(
                f"Cannot replace {path}; close any program that has it open, then run dupcrawl analyze."
            ) from None
