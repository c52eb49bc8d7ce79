"""A loopback server that sends bytes as they are given, and responses that only such a server can send."""

import gzip
import socketserver
import threading
import zlib
from contextlib import contextmanager

import brotli
import zstandard

from tests.support.sites import links, page, prose

LAST_WORDS = "the very end"
RUSSIAN = "пекарня на площади"
BODY = page(f"<p>{prose('odd', 40)}</p><p>{LAST_WORDS}</p>").encode()
KOI8 = page(f"<p>{RUSSIAN} {LAST_WORDS}</p>", "<meta charset=windows-1251>").encode("koi8-r")
HTML = b"Content-Type: text/html"
CHUNKED = b"Transfer-Encoding: chunked"
SIZE = b"%x" % len(BODY)
GZIP = gzip.compress(BODY)


def raw(*headers, status=b"HTTP/1.1 200 OK", body=BODY, end=b"\r\n"):
    return end.join([status, *headers, b"Connection: close", b"", body])


def packed(encoding, body):
    return raw(HTML, b"Content-Encoding: " + encoding, b"Content-Length: %d" % len(body), body=body)


def half(data):
    return data[: len(data) // 2]


def moved(location):
    return raw(b"Location: " + location, status=b"HTTP/1.1 301 Moved", body=b"")


# Chromium shows each of these whole.
READABLE = {
    "/long-header": raw(HTML, b"Content-Security-Policy: img-src " + b"a.example " * 10_000),
    "/many-headers": raw(HTML, *(b"X-%d: a" % n for n in range(2_000))),
    "/quoted-name": raw("‘X-Origin’: *".encode(), HTML),
    "/space-in-name": raw(b"X Powered By: hand", HTML),
    "/space-before-colon": raw(b"Content-Type : text/html"),
    "/no-name": raw(b": value", HTML),
    "/no-colon": raw(b"garbage", HTML),
    "/first-header-indented": raw(b" X-A: b", HTML),
    "/bytes-in-value": raw(b"X-A: \xff\xfe\x01", HTML),
    "/bare-line-feeds": raw(HTML, end=b"\n"),
    "/folded-type": raw(b"Content-Type: text/html;\r\n\tcharset=koi8-r", body=KOI8),
    "/type-on-next-line": raw(b"Content-Type:\r\n text/html"),
    "/type-list": raw(b"Content-Type: text/plain, text/html"),
    "/type-twice": raw(b"Content-Type: text/html; charset=koi8-r", HTML, body=KOI8),
    "/type-then-empty": raw(HTML, b"Content-Type:"),
    "/type-without-slash": raw(b"Content-Type: html"),
    "/type-without-semicolon": raw(b"Content-Type: text/html charset=utf-8"),
    "/no-type": raw(),
    "/203": raw(HTML, status=b"HTTP/1.1 203 Non-Authoritative Information"),
    "/201": raw(HTML, status=b"HTTP/1.1 201 Created"),
    "/no-phrase": raw(HTML, status=b"HTTP/1.1 200"),
    "/two-spaces": raw(HTML, status=b"HTTP/1.1  200  OK"),
    "/no-version": raw(HTML, status=b"HTTP 200 OK"),
    "/lower-case-version": raw(HTML, status=b"http/1.1 200 OK"),
    "/no-status": raw(HTML, status=b"HTTP/1.1"),
    "/blank-line-first": b"\r\n" + raw(HTML),
    "/early-hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + raw(HTML),
    "/length-in-words": raw(HTML, b"Content-Length: unknown"),
    "/negative-length": raw(HTML, b"Content-Length: -1"),
    "/length-twice": raw(HTML, *[b"Content-Length: %d" % len(BODY)] * 2),
    "/identity": raw(HTML, b"Transfer-Encoding: identity"),
    "/chunked-twice": raw(HTML, CHUNKED + b", chunked", body=b"%b\r\n%b\r\n0\r\n\r\n" % (SIZE, BODY)),
    "/trailer": raw(HTML, CHUNKED, body=b"%b;a=b\r\n%b\r\n0\r\nX-A: b\r\n\r\n" % (SIZE, BODY)),
    "/encoding-none": packed(b"UTF-8", BODY),
    "/gzip-without-trailer": packed(b"gzip", GZIP[:-8]),
    "/gzip-then-comment": packed(b"gzip", GZIP + b"<!-- cached -->"),
    "/deflate": packed(b"deflate", zlib.compress(BODY)),
    "/bare-deflate": packed(b"deflate", zlib.compress(BODY, wbits=-15)),
    "/brotli": packed(b"br", brotli.compress(BODY)),
    "/zstd": packed(b"zstd", zstandard.compress(BODY)),
    "/caf%C3%A9": moved(b"/caf%c3%a9"),
    "/~ann": moved(b"/%7Eann"),
}
RESPELLED = {"/caf%c3%a9": raw(HTML), "/%7Eann": raw(HTML)}
UNREADABLE = {
    "/cut": raw(HTML, b"Content-Length: %d" % len(BODY), body=half(BODY)),
    "/cut-chunk": raw(HTML, CHUNKED, body=b"%b\r\n%b" % (SIZE, half(BODY))),
    "/no-last-chunk": raw(HTML, CHUNKED, body=b"%x\r\n%b\r\n" % (len(half(BODY)), half(BODY))),
    "/padded-chunk": raw(HTML, CHUNKED, body=b"%b  \r\n%b\r\n0\r\n\r\n" % (SIZE, BODY)),
    "/chunks-with-line-feeds": raw(HTML, CHUNKED, body=b"%b\n%b\n0\n\n" % (SIZE, BODY)),
    "/cut-gzip": packed(b"gzip", half(GZIP)),
    "/cut-deflate": packed(b"deflate", half(zlib.compress(BODY))),
    "/cut-brotli": packed(b"br", half(brotli.compress(BODY))),
    "/cut-zstd": packed(b"zstd", half(zstandard.compress(BODY))),
    "/not-gzip": packed(b"gzip", BODY),
    "/huge-headers": raw(HTML, *[b"X-A: " + b"a" * 100_000] * 3),
    "/not-http": b"220 mail ready\r\n",
}
HOME = raw(HTML, body=page(f"<p>{prose('home')}</p>", around=links(*READABLE, *UNREADABLE)).encode())
ODD_SITE = {"/": HOME, **READABLE, **RESPELLED, **UNREADABLE}


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients hang up on what they cannot read."""


@contextmanager
def serving_raw(responses):
    """Serves bytes by request target, and gives the origin."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            target = self.rfile.readline().split()[1].decode()
            while self.rfile.readline().strip():
                pass
            self.wfile.write(responses.get(target, raw(status=b"HTTP/1.1 404 Not Found", body=b"")))

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
