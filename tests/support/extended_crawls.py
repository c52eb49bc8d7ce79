"""A user's script that runs many extended crawls in one process: `python -m ... ORIGIN FOLDER`."""

import asyncio
import json
import sys
from pathlib import Path

from scrapy import Request
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import CloseSpider, IgnoreRequest

from dupcrawl.settings import ITEM_PIPELINES
from dupcrawl.spiders.site import SiteSpider

STORE = "dupcrawl.pipelines.StorePipeline"


class Mark:
    def process_item(self, item):
        item["marked"] = True
        return item


class Collect:
    """Of the old kind, which is handed the spider."""

    def process_item(self, item, spider):
        if "heard" in item:
            spider.heard = [*getattr(spider, "heard", []), item["heard"]]
        return item


class FailsToOpen:
    def open_spider(self):
        raise ConnectionRefusedError(111, "Connection refused")


class FailsToClose:
    def close_spider(self):
        raise ConnectionResetError(104, "Connection reset")


class FailsToBuild:
    def __init__(self):
        raise KeyError("token")


class ForgetsToReturn:
    def process_item(self, item):
        item["marked"] = True


class EditsText:
    def process_item(self, item):
        if item["tree"]:
            item["extracted_content_text"] += " edited"
        return item


class EditsTree:
    def process_item(self, item):
        if item["tree"]:
            item["tree"].strip_tags(["h1"])
        return item


class FiltersAndReplaces:
    def process_spider_input(self, response):
        if response.url.endswith("/3"):
            raise IgnoreRequest

    async def process_spider_output(self, response, result):
        async for item in result:
            if not response.url.endswith("/1"):
                yield {**item, "copied": True}


class Raises:
    async def process_spider_output(self, response, result):
        async for item in result:
            if response.url.endswith("/1"):
                raise ValueError("no")
            yield item


class IgnoresAndReplaces:
    def process_request(self, request):
        if request.url.endswith("/0"):
            raise IgnoreRequest
        if request.url.endswith("/2"):
            return request.replace(url=request.url.removesuffix("/2") + "/hidden")
        if "X-Signed" not in request.headers:
            return Request(request.url, headers={"X-Signed": "yes"})
        return None


class Asks(SiteSpider):
    async def start(self):
        yield Request(f"{self.origin}/from-start", dont_filter=True)

    def parse(self, response, section=None):
        for item in super().parse(response):
            yield item | {"section": section, "note": response.meta.get("note")}
        if response.url.endswith("/1"):
            yield {"heard": "an item"}
            yield response.follow("/hidden", meta=response.meta)
            yield response.follow("/tagged", cb_kwargs={"section": "shoes"}, meta={"note": "sale"})
            yield response.follow("/missing", errback=self.failed)
            yield response.follow("/private")
            yield response.follow("/moved", self.parse_data, cb_kwargs={"label": "data"})
            yield response.follow("/gone", self.parse_data, errback=self.failed)
            yield response.follow("/private-data", self.parse_data, errback=self.failed)
            yield response.follow("/passed-on", self.pass_on)

    async def parse_data(self, response, label):
        await asyncio.sleep(0.5)  # the frontier runs dry meanwhile
        yield {"heard": f"{label} {response.text}"}
        yield response.follow("/late")
        yield response.follow("/data", self.parse_data, cb_kwargs={"label": "again"})

    def pass_on(self, response):
        yield from self.parse(response)

    def failed(self, failure):
        yield {"heard": f"{failure.type.__name__} {failure.request.url.removeprefix(self.origin)}"}


class SkipsParse(SiteSpider):
    def parse(self, response):
        if not response.url.endswith("/1"):
            yield from super().parse(response)


class NeverParses(SiteSpider):
    def parse(self, response):
        yield {"heard": "an item"}


class Closes(SiteSpider):
    def parse(self, response):
        if response.url.endswith("/1"):
            raise CloseSpider("enough")
        yield from super().parse(response)

    def closed(self, reason):
        self.heard = [reason]


class StartFails(SiteSpider):
    async def start(self):
        yield {"heard": 1 / 0}


class TakesArguments(SiteSpider):
    def __init__(self, client, **kwargs):
        super().__init__(depth=1, **kwargs)
        self.heard = [client, self.region]


def pipeline(component, place=500):
    return {"ITEM_PIPELINES": {component: place}}


CASES = {
    "alone": (SiteSpider, pipeline(Mark), {}),
    "leaves_out": (
        SiteSpider,
        {"ITEM_PIPELINES": {k: v for k, v in ITEM_PIPELINES.items() if "Normal" not in k}},
        {},
    ),
    "no_store": (SiteSpider, {"ITEM_PIPELINES": ITEM_PIPELINES | {STORE: None}}, {}),
    "names_the_store": (SiteSpider, pipeline(STORE), {}),
    "fails_to_build": (SiteSpider, pipeline(FailsToBuild), {}),
    "fails_to_open": (SiteSpider, pipeline(FailsToOpen), {}),
    "fails_to_close": (SiteSpider, pipeline(FailsToClose, 950), {}),
    "forgets_to_return": (SiteSpider, pipeline(ForgetsToReturn), {}),
    "edits_text": (SiteSpider, pipeline(EditsText, 150), {}),
    "edits_tree": (SiteSpider, pipeline(EditsTree, 50), {}),
    "filters": (SiteSpider, {"SPIDER_MIDDLEWARES": {FiltersAndReplaces: 500}}, {}),
    "raises": (SiteSpider, {"SPIDER_MIDDLEWARES": {Raises: 500}}, {}),
    "downloader": (SiteSpider, {"DOWNLOADER_MIDDLEWARES": {IgnoresAndReplaces: 990}}, {}),
    "asks": (Asks, pipeline(Collect), {"origin": sys.argv[1]}),
    "skips_parse": (SkipsParse, {}, {}),
    "never_parses": (NeverParses, {}, {}),
    "closes": (Closes, {}, {}),
    "start_fails": (StartFails, {}, {}),
    "arguments": (TakesArguments, {}, {"client": "acme", "region": "north"}),
    "misspelled": (TakesArguments, {}, {"client": "acme", "region": "north", "treshold": "0.9"}),
}

if __name__ == "__main__":
    process, crawlers = AsyncCrawlerProcess({"AUTOTHROTTLE_ENABLED": False, "LOG_LEVEL": "ERROR"}), {}
    for name, (spider, settings, arguments) in CASES.items():
        crawlers[name] = Crawler(spider, settings)
        process.crawl(crawlers[name], start=sys.argv[1], out=Path(sys.argv[2], name), probe=False, **arguments)
    process.start()
    spiders = {name: crawler.spider for name, crawler in crawlers.items()}
    print(json.dumps({name: [*s.result[:2], getattr(s, "heard", [])] for name, s in spiders.items()}))
