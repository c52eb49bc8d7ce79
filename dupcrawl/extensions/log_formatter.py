"""Keeps pages and tracebacks out of the log. A failure ends in one sentence; `-L DEBUG` shows its traceback."""

import logging
from typing import Any

from scrapy.logformatter import LogFormatter, LogFormatterResult
from twisted.logger import globalLogBeginner


def quiet_certificate_errors() -> None:
    """Twisted prints a traceback, twice, for a certificate that names no host. The page's row says it once."""
    globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)
    logging.getLogger("twisted").addFilter(lambda record: "while verifying certificate" not in record.getMessage())


class QuietFormatter(LogFormatter):
    def scraped(self, *args: Any, **kwargs: Any) -> Any:
        return None

    def dropped(self, *args: Any, **kwargs: Any) -> Any:
        return None

    def item_error(self, item: Any, exception: BaseException, response: Any, spider: Any) -> LogFormatterResult:
        return {"level": logging.DEBUG, "msg": "A pipeline failed on %(response)s", "args": {"response": response}}

    def spider_error(self, failure: Any, request: Any, response: Any, spider: Any) -> LogFormatterResult:
        return {"level": logging.DEBUG, "msg": "The spider failed on %(request)s", "args": {"request": request}}
