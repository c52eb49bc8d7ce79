"""Tells which static host a folder is built for, by its live address and the hosts' own files."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import orjson

from dupcrawl.errors import ArgumentError
from dupcrawl.model import Json
from dupcrawl.options.static_hosts import HOSTS
from dupcrawl.urls import split

_LEVELS_UP = 3  # from docs/_build/html to the project
_CONFIG_FILES = {
    "netlify.toml": "netlify",
    "vercel.json": "vercel",
    "wrangler.json": "cloudflare",
    "wrangler.jsonc": "cloudflare",
    "wrangler.toml": "cloudflare",
}
_DOMAINS = {
    ".github.io": "github-pages",
    ".netlify.app": "netlify",
    ".pages.dev": "cloudflare-pages",
    ".workers.dev": "cloudflare-workers",
    ".vercel.app": "vercel",
}
# Files in the folder and the hosts that read them, the surest first. Generators write .nojekyll for any host.
_MARKS = {
    "_routes.json": ("cloudflare-pages",),
    "_redirects": ("netlify", "cloudflare-pages"),
    "_headers": ("netlify", "cloudflare-pages"),
    "CNAME": ("github-pages",),
    ".nojekyll": ("github-pages",),
}
_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT, _LAST_COMMA = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?\*/", re.DOTALL), re.compile(rf"{_STRING}|,(?=\s*[]}}])")


class Config(NamedTuple):
    """A host's file of settings."""

    path: Path
    host: str
    settings: Json


class Choice(NamedTuple):
    host: str | None  # None if nothing tells
    config: Config | None = None
    doubt: str | None = None


def choose_host(folder: Path, live: str, given: str | None) -> Choice:
    named = given or next((host for end, host in _DOMAINS.items() if split(live).host.endswith(end)), None)
    configs = list(_configs(folder, named and company_of(named)))
    if named:
        config = next(iter(configs), None)
        return Choice(config.host if config and config.host.startswith(named) else named, config)
    if configs:
        hosts = [config.host for config in configs]
        return Choice(hosts[0], configs[0], _doubt([config.path.name for config in configs], hosts))
    for name, readers in _MARKS.items():
        if (folder / name).is_file():
            return Choice(readers[0], doubt=_doubt([name], list(readers)))
    return Choice(None)


def company_of(host: str) -> str:
    return host.partition("-")[0]


def _doubt(files: list[str], hosts: list[str]) -> str | None:
    labels = list(dict.fromkeys(HOSTS[host].label for host in hosts))
    if len(labels) == 1:
        return None
    return (
        f"By {' and '.join(dict.fromkeys(files))} the host may be {' or '.join(labels)}; the folder was served as on "
        f"{labels[0]}, so set host if it is another."
    )


def _configs(folder: Path, only_company: str | None) -> Iterator[Config]:
    """Those in the folder and in the project around it, the nearest first, unless they publish another folder."""
    for place in (folder, *folder.parents[:_LEVELS_UP]):
        for name, company in _CONFIG_FILES.items():
            if only_company in (None, company) and (place / name).is_file():
                with reading(place / name):
                    settings = _settings(place / name)
                    host, published = _host_and_folder(company, settings)
                    is_for_folder = place == folder or folder.is_relative_to((place / published).resolve())
                if host and is_for_folder:
                    yield Config(place / name, host, settings)
        if (place / ".git").exists():
            return


def _host_and_folder(company: str, settings: Json) -> tuple[str | None, str]:
    if company == "netlify":
        build = settings.get("build", {})
        return "netlify", "/".join([".", build.get("base", ""), build.get("publish", "")])
    if company == "vercel":
        return "vercel-clean-urls" if settings.get("cleanUrls") else "vercel", settings.get("outputDirectory") or ""
    if "pages_build_output_dir" in settings:
        return "cloudflare-pages", settings["pages_build_output_dir"]
    # A Worker without assets serves no folder.
    return "cloudflare-workers" if "assets" in settings else None, settings.get("assets", {}).get("directory", "")


def _settings(path: Path) -> Json:
    text = path.read_text("utf-8-sig")
    if path.suffix == ".toml":
        return tomllib.loads(text)
    return dict(orjson.loads(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Refuse a host's file that is broken, since what would ship is then unknown."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise ArgumentError(f"Cannot read {path}: {error}; mend it, or set host to one that does not use it.") from None
    except (AttributeError, KeyError, TypeError):
        raise ArgumentError(
            f"A setting in {path} is missing or wrong; mend it, or set host to one that does not use it."
        ) from None
