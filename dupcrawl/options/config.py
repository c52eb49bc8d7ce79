"""Read a TOML file of options, which is weaker than every other source."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.files import decode, read_bytes
from dupcrawl.options.table import Options, Use, option_named

# What parts the values of an option that takes several.
_JOINERS = {"start": " ", "ignore_params": ",", "fail_on": ",", "content": ", ", "ignore": ", ", "headers": "\n"}
_WORD_PROCESSOR_MARKS = "\xa0“”„‘’"
_BACKSLASH_ADVICE = "put a path or an expression with backslashes in single quotation marks"
_SOURCES = ("start", "urls", "folder")


def with_config(given: Mapping[str, Any]) -> dict[str, Any]:
    """The given options, over those of the file that `config` names."""
    path = Options().updated({"config": given.get("config")}).config
    if not path:
        return dict(given)
    configured = read_config(path)
    # A start URL, a URL list and a folder exclude each other, so the stronger source's choice stands.
    if any(given.get(source) for source in _SOURCES):
        configured = {name: value for name, value in configured.items() if name not in _SOURCES}
    if given.get("start") or given.get("folder"):
        configured.pop("url_column", None)
    return configured | dict(given)


def read_config(path: str) -> dict[str, str]:
    """The file's options as they would be typed. All are checked, also those that this command has no use for."""
    configured: dict[str, str] = {}
    for key, value in _options_table(path).items():
        name = key.lower().replace("-", "_")
        try:
            if name in configured:
                raise ArgumentError(f"{name} is set twice.")
            configured[name] = _checked(name, value, Path(path).expanduser().parent)
        except ArgumentError as error:
            raise ArgumentError(f"In {path}: {error}") from None
    return configured


def _options_table(path: str) -> dict[str, Any]:
    """The whole file, or its table for dupcrawl, as in a pyproject.toml."""
    _, text = decode(path, read_bytes(path))
    try:
        document = tomllib.loads("\n".join(text.splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise ArgumentError(f"{path} is not valid TOML: {error}; {_syntax_advice(text)}.") from None
    tools = document.get("tool")
    if isinstance(tools, dict) and isinstance(tools.get("dupcrawl"), dict):
        return dict(tools["dupcrawl"])
    if list(document) == ["dupcrawl"] and isinstance(document["dupcrawl"], dict):
        return document["dupcrawl"]
    return document


def _syntax_advice(text: str) -> str:
    if any(mark in text for mark in _WORD_PROCESSOR_MARKS):
        return "replace curly quotation marks and no-break spaces with plain ones"
    if "\\" in text:
        return _BACKSLASH_ADVICE
    return 'write one option a line, like start = "https://example.org/"'


def _checked(name: str, value: Any, folder: Path) -> str:
    option = option_named(name)
    if name == "config":
        raise ArgumentError("one config file cannot name another.")
    if isinstance(value, bool) and isinstance(option.default, bool):
        return str(int(value))
    typed = _as_typed(name, value)
    if Use.PATH not in option.metadata["use"]:
        Options().updated({name: typed})
        return typed
    if not isinstance(value, str):
        raise ArgumentError(f"{name} must be a path in quotation marks.")
    return str(folder / Path(typed).expanduser()) if typed else ""


def _as_typed(name: str, value: Any) -> str:
    if name == "headers" and isinstance(value, dict):
        value = [f"{header}: {_one_value(name, content)}" for header, content in value.items()]
    if name in _JOINERS and isinstance(value, list):
        return _JOINERS[name].join(_one_value(name, part) for part in value)
    return _one_value(name, value)


def _one_value(name: str, value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ArgumentError(f"{name} must be one number, or one text in quotation marks.")
    typed = str(value).strip()
    # TOML reads the \t of "C:\temp" as a tab, and the \b of an expression as a backspace.
    escapes = "\b\f" if name in _JOINERS else "\b\f\t\n\r"
    if any(escape in typed for escape in escapes):
        raise ArgumentError(f"{name} holds a control character; {_BACKSLASH_ADVICE}.")
    return typed
