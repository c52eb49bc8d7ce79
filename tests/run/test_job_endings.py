"""Bad settings, closed pipes and full disks are named, and what is printed stays text."""

import errno
import io
import logging
import os
import sys
from pathlib import Path

import pytest

from dupcrawl.closing.replacing import replacing
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.options.table import Options
from dupcrawl.report.text.terminal import StandardOutput, make_log_printable, say


def test_odd_arguments():
    assert Options().updated({"start": "https://ann:a[b@shop.test/"}).auth == "ann:a[b"
    with pytest.raises(ArgumentError, match="regular expression"):
        Options().updated({"deny": "a{99999999999}"})


def test_no_log_record_drives_the_terminal(caplog):
    make_log_printable()
    error = ValueError("\x1b]0;title\x07")
    logging.getLogger("plugin").error("On %s\nnext", "\r\x9b31m", exc_info=(ValueError, error, None))
    assert "On \\r\\x9b31m\nnext\nValueError: \\x1b]0;title\\x07" in caplog.text


@pytest.mark.parametrize(("is_terminal", "shown"), [(True, "é\\x1b[2J\n"), (False, "é\x1b[2J\r\n")])
def test_a_feed_drives_no_terminal_and_reaches_a_pipe_unchanged(is_terminal, shown, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    StandardOutput().write("é\x1b[2J\r\n".encode())
    assert capsys.readouterr().out == shown


@pytest.mark.parametrize("code", [errno.EINVAL, errno.ENOSPC])
def test_the_closed_pipe_of_windows_is_no_failure_and_a_full_disk_is(code, tmp_path):
    class Failing(io.TextIOWrapper):
        def write(self, text):
            raise OSError(code, os.strerror(code))

    with Failing((tmp_path / "printed").open("wb")) as stream:
        if code == errno.ENOSPC:
            with pytest.raises(AuditError, match="standard output: No space"):
                say(["line"], stream)
        else:
            say(["line"], stream)
        assert os.path.sameopenfile(stream.fileno(), os.open(os.devnull, os.O_WRONLY))


def test_no_file_is_replaced_unless_all_can_be(tmp_path, monkeypatch):
    def rename_as_on_windows(path, target):
        if path.name == "open-in-excel":
            raise PermissionError(errno.EACCES, "used by another process")

    monkeypatch.setattr(Path, "rename", rename_as_on_windows)
    for name in ("first", "open-in-excel"):
        (tmp_path / name).write_text("old")
    with pytest.raises(AuditError, match="close any program"), replacing(tmp_path, "first", "open-in-excel") as paths:
        for path in paths.values():
            path.write_text("new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old", "old"]
