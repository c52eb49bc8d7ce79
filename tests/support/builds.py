"""Folders of files, as a site generator leaves them."""

from dupcrawl.options.table import Options
from dupcrawl.run.build import read_build

LIVE = "https://example.org"


def build(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return folder


def opened(folder, **given):
    return read_build(Options().updated({"folder": folder, "live": LIVE, **given}), is_start_typed=True)


SPELLINGS = ("/file", "/file/", "/file.html", "/folder", "/folder/", "/folder/index.html")
