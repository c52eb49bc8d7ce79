"""The real sites that audits are timed on: manuals from Debian's packages."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import WORK, scratch, served


class ManualSite(NamedTuple):
    package: str
    folder: str
    start: str = "index.html"


MANUALS = {
    "postgresql": ManualSite("postgresql-doc-15", "usr/share/doc/postgresql-doc-15/html"),
    "python": ManualSite("python3.11-doc", "usr/share/doc/python3.11/html"),
    "sqlite": ManualSite("sqlite3-doc", "usr/share/doc/sqlite3"),
    "cppreference": ManualSite("cppreference-doc-en-html", "usr/share/cppreference/doc/html", "en/index.html"),
}


def unpacked(name: str) -> Path:
    """The folder with a manual's pages."""
    manual = MANUALS[name]
    folder = WORK / manual.package
    if not folder.exists():
        with scratch() as download:
            subprocess.run(["apt-get", "download", "-qq", manual.package], cwd=download, check=True)
            subprocess.run(["dpkg-deb", "-x", next(download.glob("*.deb")), folder], check=True)
    return folder / manual.folder


@contextmanager
def served_manual(name: str) -> Iterator[str]:
    """Gives the start URL."""
    with served(unpacked(name)) as origin:
        yield f"{origin}/{MANUALS[name].start}"
