"""POST requests to the user's own services: a webhook, or Scrapyd."""

import logging
import ssl
import threading
import time
from concurrent.futures import Future
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import unquote
from urllib.request import HTTPRedirectHandler, HTTPSHandler, Request, build_opener

import orjson

from dupcrawl.crawling.access import basic_authorization
from dupcrawl.options.parsers import login_in
from dupcrawl.report.formats import Summary
from dupcrawl.run.trust_roots import default_trust_roots
from dupcrawl.urls import resolve
from dupcrawl.version import VERSION

logger = logging.getLogger(__name__)

_ATTEMPTS = 3
_WEBHOOK_SECONDS = 10
_REPLY_BYTES = 1024 * 1024


class RedirectedError(OSError):
    """The service has moved. urllib would follow with a GET, which drops the body and looks like a success."""


class _RefuseRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        """Leaves the answer to be raised as an `HTTPError`."""


def post(url: str, body: bytes, content_type: str, seconds: float = 60, reply_bytes: int = _REPLY_BYTES) -> bytes:
    """Send `body` and return the start of the reply. `seconds` bounds it all, also if the server drips."""
    request = Request(resolve(url) or url, body, {"Content-Type": content_type, "User-Agent": f"dupcrawl/{VERSION}"})
    if login := login_in(url):
        request.add_unredirected_header("Authorization", basic_authorization(unquote(login)))
    reply: Future[bytes] = Future()

    def exchange() -> None:
        try:
            reply.set_result(_exchange(request, seconds, reply_bytes))
        except Exception as error:
            reply.set_exception(error)

    # A socket's timeout begins anew with each byte. An executor's thread would be waited for at the exit.
    threading.Thread(target=exchange, daemon=True).start()
    try:
        return reply.result(seconds)
    except TimeoutError:
        raise TimeoutError(f"no whole answer in {seconds:g} seconds") from None


def _exchange(request: Request, seconds: float, reply_bytes: int) -> bytes:
    context = ssl.create_default_context()
    if roots := default_trust_roots():
        context.load_verify_locations(roots.file, roots.folder)
    try:
        with build_opener(_RefuseRedirects, HTTPSHandler(context=context)).open(request, timeout=seconds) as response:
            return bytes(response.read(reply_bytes))
    except HTTPError as error:
        error.close()
        if error.code == HTTPStatus.SEE_OTHER:  # the request was carried out, and its result is elsewhere
            return b""
        if HTTPStatus.MULTIPLE_CHOICES <= error.code < HTTPStatus.BAD_REQUEST:
            raise RedirectedError(f"it redirects with {error.code}, so give the address that it leads to") from None
        raise


def send_summary(url: str, summary: Summary) -> None:
    """A failure is logged without the URL, which often holds a token."""
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt)
        try:
            post(url, orjson.dumps(summary), "application/json", _WEBHOOK_SECONDS, reply_bytes=0)
            return
        except RedirectedError as error:
            logger.warning("The webhook may not have taken the summary: %s.", error)
            return
        except TimeoutError as error:
            problem = str(error)
        except (OSError, HTTPException, ValueError) as error:
            problem = getattr(error, "reason", type(error).__name__)
    logger.warning("The webhook did not take the summary in %d attempts: %s.", _ATTEMPTS, problem)
