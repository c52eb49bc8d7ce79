"""Finds the audit that a run is to resume, and the options that it goes on with."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from dupcrawl.errors import ArgumentError
from dupcrawl.model import Json
from dupcrawl.options.table import HIDDEN, Options
from dupcrawl.run.logins import LOGIN_OPTIONS
from dupcrawl.run.output_folder import SQLITE, OutputFolder
from dupcrawl.run.stored_options import restore_to_run
from dupcrawl.store.audits import AuditRecord, list_audits, open_database


def resumed_options(asked: Options, given: Mapping[str, Any], folder: OutputFolder | None) -> Options:
    """The stored audit's options, under the given ones. A run that was killed before it stored any starts afresh."""
    if not folder and not (asked.db and asked.audit):
        raise ArgumentError("resume needs the out folder of the crawl to go on with, or its db and audit.")
    if folder and folder.holds_audit:
        folder.hold()
        located, stored = _find_through(folder, asked)
    else:
        located, stored = asked, _find_in_db(asked)
    return _merge(stored, located, given) if stored else located


def begun_audit(options: Options, folder: OutputFolder | None) -> AuditRecord | None:
    """The audit that a run would resume or join, if it is there already."""
    if options.resume and folder and folder.holds_audit:
        return _find_through(folder, options)[1]
    return _find_in_db(options)


def _find_through(folder: OutputFolder, asked: Options) -> tuple[Options, AuditRecord | None]:
    """The folder's audit, and the options with the `db` and `audit` that the folder points to."""
    pointer = folder.pointer()
    if pointer:
        if asked.audit not in (None, pointer.audit):
            raise ArgumentError(f"{folder.path} belongs to the audit {pointer.audit!r}, not {asked.audit!r}.")
        located = replace(asked, db=asked.db or pointer.db, audit=pointer.audit)
        return located, _find_in_db(located)
    if asked.db:
        raise ArgumentError(f"{folder.path} holds no crawl that can be resumed with db.")
    if not (folder.path / SQLITE).exists():
        raise ArgumentError(f"{folder.path} holds no crawl that can be resumed.")
    return asked, _first_audit(folder.path / SQLITE)


def _find_in_db(options: Options) -> AuditRecord | None:
    if options.db and options.audit:
        return _first_audit(options.db, options.audit)
    return None


def _first_audit(address: str | Path, name: str | None = None) -> AuditRecord | None:
    return next(iter(list_audits(open_database(address), name)), None)


def _merge(stored: AuditRecord, asked: Options, given: Mapping[str, Any]) -> Options:
    kept = restore_to_run(stored.options, given)
    is_staged_list = kept.urls and kept.live  # whose start only names the server
    if asked.urls or (asked.start and not is_staged_list):
        kept = replace(kept, start=(), urls=None)
    options = replace(kept.updated(given), db=asked.db, audit=stored.name)
    require_secrets(stored.options, given, options)
    return options


def require_secrets(stored: Json, given: Mapping[str, Any], options: Options) -> None:
    """Whoever asks a site again needs the login and the proxy that the crawl had."""
    for name in (*LOGIN_OPTIONS, "proxy"):
        was_used = stored.get(name) == HIDDEN
        if was_used and name not in given and not getattr(options, name):
            raise ArgumentError(
                f"This crawl used {name}, which is never stored: give it again, or empty to go without."
            )
