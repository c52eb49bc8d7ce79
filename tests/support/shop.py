"""A shop of any size with exact, near and templated pages, whose server can be made to hold its answers."""

import threading
from contextlib import contextmanager

from tests.support import farms
from tests.support.programs import wait_until
from tests.support.sites import document, links, prose, serving


class Shop:
    def __init__(self, count):
        contents = dict(farms.contents("shop", count, farms.shop))
        contents |= {f"/city/{n}": farms.cities(n) for n in range(count // 4)}
        self.paths = list(contents)
        self._pages = {
            path: self._page(content, self.paths[2 * n + 1 : 2 * n + 3])
            for n, (path, content) in enumerate(contents.items())
        }
        self._pages["/"] = self._page(f"<h1>Welcome</h1><p>{prose('home')}</p>", self.paths[:100])
        self._open = threading.Event()
        self._hold_at = None
        self.server = None

    @staticmethod
    def _page(content, linked):
        return document(
            f"{links(*linked)}<div class=x1><p>{prose('delivery', 8)}</p></div><div class=x2>{content}</div>"
        )

    def _answer(self, path):
        if self._hold_at is not None and len(self.server.requested) >= self._hold_at:
            self._open.wait()
        return self._pages[path]

    @contextmanager
    def served(self):
        with serving(dict.fromkeys(self._pages, self._answer)) as self.server:
            self.origin = self.server.origin
            yield self

    def hold_after(self, requests):
        """Answer only so many more requests, until `held` ends."""
        self._open.clear()
        self._hold_at = len(self.server.requested) + requests

    @contextmanager
    def held(self):
        try:
            wait_until(lambda: len(self.server.requested) >= self._hold_at)
            yield
        finally:
            self._hold_at = None
            self._open.set()

    def refetched(self):
        """How many requests for pages were repeats, since the last call. The probes' come after the last new page."""
        paths = [path for path in self.server.requested if path in self._pages]
        self.server.requested.clear()
        new = list(dict.fromkeys(paths))
        return paths.index(new[-1]) + 1 - len(new) if new else 0
