"""The add-on that gives the `site` spider its components. Other spiders, and `scrapy shell`, keep Scrapy's own."""

from typing import Any, Self, cast

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from dupcrawl.driver.auditor import Auditor

# The setting in which the staging handler finds the handlers whose place it took.
FALLBACK_HANDLERS = "STAGING_FALLBACK_DOWNLOAD_HANDLERS"
_SCHEMES = ("http", "https")

# What is turned off here merges or drops the very URLs being audited, or lets forbidden ones through.
_COMPONENTS: dict[str, dict[str, int | None]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
        "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
        "dupcrawl.downloadermiddlewares.access.AccessMiddleware": 50,
        "dupcrawl.downloadermiddlewares.nightly.NightlyMiddleware": 60,
        "dupcrawl.downloadermiddlewares.build.BuildMiddleware": 580,
        "dupcrawl.downloadermiddlewares.decompression.DecompressionMiddleware": 590,
        "dupcrawl.downloadermiddlewares.redirects.SideRedirectMiddleware": 600,
        "dupcrawl.downloadermiddlewares.redirects.RespellingMiddleware": 610,
        "dupcrawl.downloadermiddlewares.rate_limit.RateLimitMiddleware": 950,
    },
    "SPIDER_MIDDLEWARES": {
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
        "scrapy.spidermiddlewares.referer.RefererMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
        "dupcrawl.spidermiddlewares.CrawlMiddleware": -1,
    },
    "EXTENSIONS": {
        "scrapy.extensions.feedexport.FeedExporter": None,
        "scrapy.extensions.logstats.LogStats": None,
        "scrapy.extensions.telnet.TelnetConsole": None,
        "dupcrawl.extensions.feeds.FinishedRowsExporter": 0,
        "dupcrawl.extensions.progress.Progress": 0,
    },
}
_REPLACEMENTS = {
    "SCHEDULER": "dupcrawl.scheduler.LeasedScheduler",
    "DOWNLOADER": "dupcrawl.downloader.AuditDownloader",
    "ITEM_PROCESSOR": "dupcrawl.pipelines.PipelineManager",
    "LOG_FORMATTER": "dupcrawl.extensions.log_formatter.QuietFormatter",
}


class Addon:
    """It runs last, and leaves alone any component or handler that the user or another add-on has placed."""

    PLACE = 10_000

    def __init__(self, auditor: Auditor) -> None:
        self._auditor = auditor

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(Any, crawler.spider).auditor)

    def update_settings(self, settings: Settings) -> None:
        try:
            _add_components(settings)  # which imports the user's too
        except Exception as error:
            raise self._auditor.fail_to_start(error) from error
        settings.setdict(_REPLACEMENTS, "spider")
        settings["FEED_EXPORTERS"].setdefault("csv", "dupcrawl.extensions.feeds.SpreadsheetExporter")
        handlers = settings["DOWNLOAD_HANDLERS"]
        for scheme in _SCHEMES:
            handlers.setdefault(scheme, "dupcrawl.handlers.BrowserLikeHandler")
        if self._auditor.job.build.staging:
            settings.set(FALLBACK_HANDLERS, {scheme: handlers[scheme] for scheme in _SCHEMES}, "addon")
            handlers.update(dict.fromkeys(_SCHEMES, "dupcrawl.handlers.StagingHandler"), handlers.maxpriority())


def _add_components(settings: Settings) -> None:
    for name, components in _COMPONENTS.items():
        for path, place in components.items():
            settings.setdefault_in_component_priority_dict(name, load_object(path), place)
    # Set to None it would still be imported, and a web server with it.
    settings["EXTENSIONS_BASE"].pop("scrapy.extensions.remote_control.RemoteControl", None)
    if not settings.getbool("COOKIES_ENABLED"):  # and with this one, an HTTP client
        settings["DOWNLOADER_MIDDLEWARES_BASE"].pop("scrapy.downloadermiddlewares.cookies.CookiesMiddleware", None)
