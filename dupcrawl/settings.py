"""Scrapy settings. Each option of `dupcrawl.options.table` is also a setting, such as `DUPCRAWL_THRESHOLD`.

The middlewares, extensions and download handlers are listed in `dupcrawl.addon`.
"""

from dupcrawl import limits
from dupcrawl.version import VERSION

BOT_NAME = "dupcrawl"
SPIDER_MODULES = ["dupcrawl.spiders"]
COMMANDS_MODULE = "dupcrawl.commands"

# As in any Scrapy project, ITEM_PIPELINES adds to this chain, and None there turns a pipeline off.
ITEM_PIPELINES_BASE = {
    "dupcrawl.pipelines.BoilerplatePipeline": 100,
    "dupcrawl.pipelines.NormalizePipeline": 200,
    "dupcrawl.pipelines.FingerprintPipeline": 300,
    "dupcrawl.pipelines.MinHashPipeline": 400,
    "dupcrawl.pipelines.StorePipeline": 900,
}
ITEM_PIPELINES = dict(ITEM_PIPELINES_BASE)

USER_AGENT = f"dupcrawl/{VERSION} (duplicate-content audit)"
ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS_PER_DOMAIN = 4
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.05
AUTOTHROTTLE_MAX_DELAY = 10.0
AUTOTHROTTLE_TARGET_CONCURRENCY = 6.0
# Without Accept-Language a site shows what it shows a search engine.
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Language": None,
}
COOKIES_ENABLED = False

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = limits.BODY_BYTES
DOWNLOAD_WARNSIZE = 2 * limits.SITEMAP_BYTES
DOWNLOAD_TIMEOUT = 30
RETRY_TIMES = 3
RETRY_HTTP_CODES = [408, 429, *range(500, 600)]
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
DOWNLOAD_HANDLERS = dict.fromkeys(("data", "file", "ftp", "s3"))
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

CONCURRENT_ITEMS = 1
WARN_ON_GENERATOR_RETURN_VALUE = False

FEED_EXPORT_ENCODING = "utf-8"
# A failed audit leaves no feed, rather than an empty one that looks clean.
FEED_STORE_EMPTY = False

LOG_LEVEL = "WARNING"
