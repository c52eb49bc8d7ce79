"""The Scrapy components that the `site` spider runs with. Other spiders, and `scrapy shell`, keep Scrapy's own."""

from scrapy.settings import BaseSettings

_ABOVE_SCRAPYS_DEFAULTS = 1

# What is turned off here merges or drops the very URLs being audited, or lets forbidden ones through.
_COMPONENTS: dict[str, dict[str, int | str | None]] = {
    "DOWNLOADER_MIDDLEWARES_BASE": {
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
    "DOWNLOAD_HANDLERS_BASE": dict.fromkeys(("http", "https"), "dupcrawl.handlers.BrowserLikeHandler"),
    "SPIDER_MIDDLEWARES_BASE": {
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
        "scrapy.spidermiddlewares.referer.RefererMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware": None,
        "dupcrawl.spidermiddlewares.CrawlMiddleware": -1,
    },
    "EXTENSIONS_BASE": {
        "scrapy.extensions.feedexport.FeedExporter": None,
        "scrapy.extensions.logstats.LogStats": None,
        "scrapy.extensions.telnet.TelnetConsole": None,
        "scrapy.extensions.remote_control.RemoteControl": None,
        "dupcrawl.extensions.feeds.FinishedRowsExporter": 0,
        "dupcrawl.extensions.progress.Progress": 0,
    },
    "FEED_EXPORTERS_BASE": {"csv": "dupcrawl.extensions.feeds.SpreadsheetExporter"},
}


def apply_project_defaults(settings: BaseSettings) -> None:
    """Give the spider dupcrawl's settings also in another project or a bare script, wherever those set nothing."""
    settings.setmodule("dupcrawl.settings", _ABOVE_SCRAPYS_DEFAULTS)


def install_components(settings: BaseSettings) -> None:
    """Put the components into the `_BASE` settings, so that a user's own lists still add to them and override them."""
    for name, components in _COMPONENTS.items():
        for path, value in components.items():
            if value is None:
                # Set to None it would still be imported, which takes time.
                settings[name].pop(path, None)
            else:
                settings[name][path] = value
    settings.set("SCHEDULER", "dupcrawl.scheduler.LeasedScheduler", "spider")
    settings.set("DOWNLOADER", "dupcrawl.downloader.AuditDownloader", "spider")
    settings.set("ITEM_PROCESSOR", "dupcrawl.pipelines.PipelineManager", "spider")
    settings.set("LOG_FORMATTER", "dupcrawl.extensions.log_formatter.QuietFormatter", "spider")
