"""Reads what a host's own files say of how a folder is served: its settings, redirects and headers."""

import re
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

from dupcrawl.crawling.builds.host_choice import Choice, company_of, reading
from dupcrawl.crawling.builds.host_rules import Header, Move, Rules, Source, splat_source, vercel_source
from dupcrawl.crawling.responses import REDIRECT_STATUSES
from dupcrawl.model import Json
from dupcrawl.options.static_hosts import ASSUMED_HOST, HOSTS, HTML_HANDLING, WITHOUT_PRETTY_URLS
from dupcrawl.urls import resolve, split

_HEADERS_READ = ("X-Robots-Tag", "Link")
_LINE_OF_REDIRECTS = re.compile(r"(\S+)\s+((?:/|https?://)\S*)(?:\s+([0-9]{3})(!?))?(?:\s+#.*)?")
# Vercel settles the slash before it looks at rules or files. To it, a last segment with a dot names a file.
_SLASH_RULES = {
    True: [(r"(?!/\.well-known/)(.*/[^/.]+)", "$1/"), (r"(.*/[^/]+\.\w+)/", "$1")],
    False: [(r"(.+)/", "$1")],
}
_CLEAN_URL_TO_SLASH = r"(?!/index\.html$)(.+?)(?:/index)?\.html", "$1/"


class Hosting:
    def __init__(self, folder: Path, live: str, choice: Choice) -> None:
        name = choice.host or ASSUMED_HOST
        self.host = HOSTS[name]
        self.unapplied: list[str] = []  # rules that cannot be followed here, each with its file
        self._live, self._company, self._file_name = live, company_of(name), ""
        self._moves: list[tuple[Source, Move]] = []
        self._headers: list[tuple[Source, Header]] = []
        if self._company in ("netlify", "cloudflare"):
            self._read_lines(folder / "_redirects", self._read_redirects)
            self._read_lines(folder / "_headers", self._read_headers)
        if config := choice.config:
            readers = {"netlify": self._read_netlify, "vercel": self._read_vercel, "cloudflare": self._read_wrangler}
            self._file_name = config.path.name
            with reading(config.path):
                readers[self._company](config.settings)
        self.moves = Rules(self._moves, ignores_slash=self._company == "netlify")
        self.headers = Rules(self._headers)

    def _read_lines(self, path: Path, read: Callable[[list[str]], None]) -> None:
        if path.is_file() and path.resolve().is_relative_to(path.parent):  # a link out of the folder is not followed
            self._file_name = path.name
            with reading(path):
                lines = map(str.strip, path.read_text("utf-8-sig", errors="replace").splitlines())
                read([line for line in lines if line and not line.startswith("#")])

    def _read_redirects(self, lines: list[str]) -> None:
        is_netlify = self._company == "netlify"
        for line in lines:
            if not (parts := _LINE_OF_REDIRECTS.fullmatch(line)):
                self._leave_out(line.split()[0])
                continue
            status = int(parts[3] or (HTTPStatus.MOVED_PERMANENTLY if is_netlify else HTTPStatus.FOUND))
            if is_netlify:
                self._add_move(parts[1], Move(parts[2], status, is_forced=bool(parts[4])))
            elif line.startswith("/") and status < HTTPStatus.BAD_REQUEST:  # Cloudflare has no other kinds
                self._add_move(parts[1], Move(parts[2], status, is_forced=True))

    def _read_headers(self, lines: list[str]) -> None:
        paths = ""
        for line in lines:
            if line.startswith(("/", "https://", "http://")):
                paths = line
            elif line.startswith("!"):
                self._add_header(paths, line[1:], None)
            else:
                name, _, value = line.partition(":")
                self._add_header(paths, name, value.strip())

    def _read_netlify(self, settings: Json) -> None:
        if settings.get("build", {}).get("processing", {}).get("html", {}).get("pretty_urls") is False:
            self.host = self.host._replace(**WITHOUT_PRETTY_URLS)
        for rule in settings.get("redirects", ()):
            move = Move(rule["to"], int(rule.get("status", HTTPStatus.MOVED_PERMANENTLY)), bool(rule.get("force")))
            self._add_move(rule["from"], move, is_conditional=bool(rule.get("conditions") or rule.get("query")))
        for rule in settings.get("headers", ()):
            for name, value in rule.get("values", {}).items():
                self._add_header(rule["for"], name, ", ".join(value) if isinstance(value, list) else str(value))

    def _read_wrangler(self, settings: Json) -> None:
        if handling := settings.get("assets", {}).get("html_handling"):
            self.host = self.host._replace(**HTML_HANDLING[handling])

    def _read_vercel(self, settings: Json) -> None:
        slash_rules = _SLASH_RULES.get(settings.get("trailingSlash", ""), [])
        if settings.get("trailingSlash") and settings.get("cleanUrls"):
            slash_rules = [_CLEAN_URL_TO_SLASH, *slash_rules]
        for pattern, target in slash_rules:
            self._moves.append((Source(re.compile(pattern)), Move(target, self.host.redirect_status, is_forced=True)))
        for rule in settings.get("redirects", ()):
            usual = HTTPStatus.PERMANENT_REDIRECT if rule.get("permanent", True) else HTTPStatus.TEMPORARY_REDIRECT
            move = Move(rule["destination"], int(rule.get("statusCode", usual)), is_forced=True)
            self._add_move(rule["source"], move, _has_conditions(rule))
        for rule in settings.get("rewrites", ()):
            self._add_move(rule["source"], Move(rule["destination"], HTTPStatus.OK, False), _has_conditions(rule))
        for rule in settings.get("headers", ()):
            for header in rule["headers"]:
                self._add_header(rule["source"], header["key"], str(header["value"]), _has_conditions(rule))
        if settings.get("routes"):
            self._leave_out("routes")

    def _add_move(self, paths: str, move: Move, is_conditional: bool = False) -> None:
        is_proxy = not move.target.startswith("/") and move.status not in REDIRECT_STATUSES
        if source := self._source(paths, can_apply=not is_conditional and not is_proxy):
            self._moves.append((source, move))

    def _add_header(self, paths: str, name: str, value: str | None, is_conditional: bool = False) -> None:
        for known in _HEADERS_READ:
            if name.strip().lower() == known.lower() and (source := self._source(paths, can_apply=not is_conditional)):
                self._headers.append((source, Header(known, value and " ".join(value.split()))))

    def _source(self, paths: str, can_apply: bool) -> Source | None:
        """None also for a rule that is for another origin, such as that of the host's previews."""
        live = split(self._live)
        if origin := re.match("https?://[^/]*", paths):
            if not re.fullmatch(re.sub(r":[A-Za-z]\w*", "[^.]+", re.escape(origin[0])), live.origin):
                return None
            paths = paths[origin.end() :] or "/"
        # Under a path, it is unknown whether the host sees that path or a proxy has taken it off.
        url = resolve(paths, self._live) if can_apply and live.path == "/" and "?" not in paths else None
        source = (vercel_source if self._company == "vercel" else splat_source)(split(url).path) if url else None
        if not source:
            self._leave_out(paths)
        return source

    def _leave_out(self, paths: str) -> None:
        self.unapplied.append(f"{paths} in {self._file_name}")


def _has_conditions(rule: Json) -> bool:
    return bool(rule.get("has") or rule.get("missing"))
