"""Refuses a Scrapy setting that cannot work, by its name, before Scrapy trips over it."""

import json
import logging
import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.misc import load_object

from dupcrawl.errors import ArgumentError, describe

_NAMES = [name for name in vars(default_settings) if name.isupper()]
_OF_THE_PROCESS = re.compile("LOG_|DNS|REACTOR_|TWISTED_|FORCE_CRAWLER_|SPIDER_LOADER_|DEPTH_LIMIT")
# Scrapy's default is a whole number, but it takes fractions.
_SECONDS = re.compile("TIMEOUT|DELAY|INTERVAL")
_LEAST = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1, "CONCURRENT_ITEMS": 1, "REACTOR_THREADPOOL_MAXSIZE": 1}
_COMPONENT_LISTS = ("ITEM_PIPELINES", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS")


def check_typed_objects(pairs: Iterable[str]) -> None:
    """Check each `NAME=VALUE` that must be a JSON object. Scrapy reads those at once, and names none that is wrong."""
    for name, _, value in (pair.partition("=") for pair in pairs):
        if isinstance(getattr(default_settings, name, None), dict) and not _is_json_object(value):
            raise ArgumentError(f'The setting {name} must be a JSON object, like {{"name": 1}}.')


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except ValueError:
        return False


def check_process_settings(settings: BaseSettings) -> None:
    """Check the settings that are read before there is a job to tell of a failure."""
    _check_values(settings, filter(_OF_THE_PROCESS.match, _NAMES))
    level = settings["LOG_LEVEL"]
    if not isinstance(level, int) and level not in logging.getLevelNamesMapping():
        raise ArgumentError(f"The log level must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not {level!r}.")
    if settings["LOG_FILE"]:
        try:
            open(settings["LOG_FILE"], "ab").close()
        except OSError as error:
            raise ArgumentError(f"Cannot write the log {settings['LOG_FILE']}: {error.strerror}.") from None


def check_settings(settings: BaseSettings) -> None:
    _check_values(settings, _NAMES)
    _read(lambda name: [int(code) for code in settings.getlist(name)], "RETRY_HTTP_CODES", "a list of statuses")
    _check_components(settings)


def _check_values(settings: BaseSettings, names: Iterable[str]) -> None:
    """Each must be of the kind that Scrapy's default is."""
    for name in names:
        default = getattr(default_settings, name)
        if settings[name] is None:
            continue
        if isinstance(default, bool) or name.endswith("_ENABLED"):  # Scrapy writes one default as 1
            _read(settings.getbool, name, "1 or 0")
        elif isinstance(default, int | float):
            _check_number(settings, name, is_whole=isinstance(default, int) and not _SECONDS.search(name))


def _check_components(settings: BaseSettings) -> None:
    for name in _COMPONENT_LISTS:
        for component, place in settings.getdict(name).items():
            if place is None:
                continue
            if not isinstance(place, int | float):
                raise ArgumentError(f"The setting {name} must give {component} a number, or null.")
            try:
                load_object(component)
            except Exception as error:  # importing runs the module
                raise ArgumentError(f"{component} in {name} cannot be imported ({describe(error)}).") from None


def _check_number(settings: BaseSettings, name: str, is_whole: bool) -> None:
    kind = "a whole number" if is_whole else "a number"
    number = _read(settings.getint if is_whole else settings.getfloat, name, kind)
    least = _LEAST.get(name, 0 if _SECONDS.search(name) or name.startswith("CONCURRENT") else -math.inf)
    if not number >= least:  # so written, it is true of NaN too
        raise ArgumentError(f"The setting {name} must be {least} or more.")


def _read(read: Callable[[str], Any], name: str, kind: str) -> Any:
    """The value is not repeated, since a header may hold a secret."""
    try:
        return read(name)
    except (TypeError, ValueError):
        raise ArgumentError(f"The setting {name} must be {kind}.") from None
