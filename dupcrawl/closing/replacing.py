"""What must hold before new files are written beside old ones, and before they take their places."""

from collections.abc import Iterable
from pathlib import Path

from dupcrawl.errors import AuditError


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
