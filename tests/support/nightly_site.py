"""A site that answers conditional requests and dates its pages in a sitemap."""

from contextlib import contextmanager

from dupcrawl.urls import key_of
from tests.support.sites import Handler, Reply, article, links, page, serving

PATHS = [f"/{number}" for number in range(30)]


class _Conditional(Handler):
    def do_GET(self):
        reply = self.server.site.get(self.path)
        if not reply or self.headers["If-None-Match"] != reply.headers.get("ETag", ""):
            return super().do_GET()
        self.server.requested.append(f"304 {self.path}")
        self.send_response(304)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        return self.end_headers()


def publish(server, path, html, lastmod="2020-01-01", **headers):
    server.site[path] = Reply(html, headers={"ETag": f'W/"{key_of(repr(html))}"', **headers})
    server.lastmods[path] = lastmod
    entries = (
        f"<url><loc>{server.origin}{p}</loc><lastmod>{day}</lastmod></url>" for p, day in server.lastmods.items()
    )
    server.site["/sitemap.xml"] = Reply(f"<urlset>{''.join(entries)}</urlset>", type="text/xml")


@contextmanager
def serving_with_etags():
    with serving({}) as server:
        server.RequestHandlerClass, server.lastmods = _Conditional, {}
        publish(server, "/", page(article("home"), around=links(*PATHS, "/latin")))
        publish(server, "/latin", page(article("café"), around=links("/0?q=é")).encode("latin-1"))
        server.site["/latin"].type = "text/html; charset=iso-8859-1"
        for path in PATHS:
            publish(server, path, page(article(path)))
        yield server
