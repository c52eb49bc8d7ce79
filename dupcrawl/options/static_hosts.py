"""How each static host answers the spellings of a page's URL: the values of `host`.

The rows are from github.com/slorber/trailing-slash-guide, and from Cloudflare's page on HTML handling for Workers.
"""

from http import HTTPStatus
from typing import Any, NamedTuple

# The ending that is asked for, and the one that the page is served under. Another is a redirect, and none a 404.
Endings = dict[str, str]


class StaticHost(NamedTuple):
    label: str
    file: Endings  # of /name, for name.html
    folder: Endings  # of /name, for name/index.html
    redirect_status: int = HTTPStatus.MOVED_PERMANENTLY
    prefers_file: bool = False  # at /name/, where both are there


def _served(*endings: str) -> Endings:
    return {ending: ending for ending in endings}


def _all_to(ending: str) -> dict[str, Any]:
    return {"file": dict.fromkeys(_FILE, ending), "folder": dict.fromkeys(_FOLDER, ending)}


_FILE, _FOLDER = ("", "/", ".html"), ("", "/", "/index", "/index.html")
_ADDS_SLASH = {"": "/"} | _served("/", "/index.html")
_CLOUDFLARE = dict.fromkeys(_FILE, ""), dict.fromkeys(_FOLDER, "/")

ASSUMED_HOST = "github-pages"
HOSTS = {
    "github-pages": StaticHost("GitHub Pages", _served("", ".html"), _ADDS_SLASH | _served("/index")),
    "netlify": StaticHost(
        "Netlify", _served("", ".html") | {"/": ""}, _ADDS_SLASH | _served("/index"), prefers_file=True
    ),
    "cloudflare-pages": StaticHost("Cloudflare Pages", *_CLOUDFLARE, HTTPStatus.PERMANENT_REDIRECT),
    "cloudflare-workers": StaticHost("Cloudflare Workers", *_CLOUDFLARE, HTTPStatus.TEMPORARY_REDIRECT),
    "vercel": StaticHost("Vercel", _served(".html"), _served("", "/", "/index.html"), HTTPStatus.PERMANENT_REDIRECT),
    "vercel-clean-urls": StaticHost(
        "Vercel with cleanUrls",
        _served("", "/") | {".html": ""},
        _served("", "/") | {"/index": "", "/index.html": ""},
        HTTPStatus.PERMANENT_REDIRECT,
    ),
    "nginx": StaticHost("nginx", _served(".html"), _ADDS_SLASH),
    "apache": StaticHost("Apache", _served(".html"), _ADDS_SLASH),
}

# What a setting in the host's own file changes in its row.
WITHOUT_PRETTY_URLS: dict[str, Any] = {"file": _served(*_FILE), "folder": _served(*_FOLDER), "prefers_file": False}
HTML_HANDLING: dict[str, dict[str, Any]] = {
    "auto-trailing-slash": {},
    "force-trailing-slash": _all_to("/"),
    "drop-trailing-slash": _all_to(""),
    "none": {"file": _served(".html"), "folder": _served("/index.html")},
}


def host_name(value: Any) -> str:
    name = "-".join(str(value).lower().replace("_", " ").split())
    if name not in HOSTS:
        raise ValueError(f"one of {', '.join(HOSTS)}")
    return name
