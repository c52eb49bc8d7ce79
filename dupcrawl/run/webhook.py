"""POST requests to the user's own services: a webhook, or Scrapyd."""

import logging
import time
from http.client import HTTPException
from urllib.parse import unquote
from urllib.request import Request, urlopen

import orjson

from dupcrawl.crawling.access import basic_authorization
from dupcrawl.options.parsers import login_in
from dupcrawl.report.formats import Summary
from dupcrawl.urls import resolve
from dupcrawl.version import VERSION

logger = logging.getLogger(__name__)

_ATTEMPTS = 3


def post(url: str, body: bytes, content_type: str, timeout: float = 60) -> bytes:
    request = Request(resolve(url) or url, body, {"Content-Type": content_type, "User-Agent": f"dupcrawl/{VERSION}"})
    if login := login_in(url):
        request.add_unredirected_header("Authorization", basic_authorization(unquote(login)))
    with urlopen(request, timeout=timeout) as response:
        return bytes(response.read())


def send_summary(url: str, summary: Summary) -> None:
    """A failure is logged without the URL, which often holds a token."""
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt)
        try:
            post(url, orjson.dumps(summary), "application/json", timeout=10)
            return
        except (OSError, HTTPException) as error:
            problem = getattr(error, "reason", type(error).__name__)
    logger.warning("The webhook did not take the summary in %d attempts: %s.", _ATTEMPTS, problem)
