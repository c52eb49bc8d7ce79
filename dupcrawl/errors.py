"""Failures that end a run with one plain sentence and an exit status."""

import errno

import orjson
import zstandard

# A failed write names no file, and the output folder is all that a run writes to.
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


class AuditError(Exception):
    """No audit could be made."""

    exit_status = 1


class ArgumentError(AuditError):
    """The user asked for something that cannot be done as typed."""

    exit_status = 2


class DamagedStoreError(AuditError):
    """Its argument says what was found."""

    def __str__(self) -> str:
        return f"The audit's store is damaged ({self.args[0]}); use another copy of it, or crawl again."


def as_audit_error(error: BaseException) -> AuditError:
    if isinstance(error, AuditError):
        return error
    if isinstance(error, OSError) and error.filename:
        return AuditError(f"Cannot use {error.filename}: {error.strerror}.")
    if isinstance(error, OSError) and error.errno in _WRITE_ERRORS:
        return AuditError(f"Cannot use the output folder: {error.strerror}.")
    if isinstance(error, orjson.JSONDecodeError | zstandard.ZstdError):  # the encodings of what is stored
        return DamagedStoreError(describe(error))
    return AuditError(f"The audit stopped on an unexpected {describe(error)}.")


def describe(error: BaseException) -> str:
    """An exception on one line."""
    message = " ".join(str(error).split()).rstrip(".")
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
