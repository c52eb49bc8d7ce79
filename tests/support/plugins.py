"""What a Scrapy user might plug in, named by tests in settings."""

import asyncio
import os
import re
import signal
from contextlib import suppress
from pathlib import Path

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem
from scrapy.resolver import CachingThreadedResolver
from twisted.internet import defer
from twisted.internet.error import DNSLookupError

from dupcrawl import normalize


def without_digits(text):
    return normalize(re.sub("[0-9]", "", text))


class CountHeadings:
    def process_item(self, item):
        adapter = ItemAdapter(item)
        if adapter["page_url"].endswith("/drop"):
            raise DropItem("unwanted")
        if adapter["tree"]:
            adapter["headings"] = len(adapter["tree"].css("h1"))
        return item


class Faulty:
    def process_item(self, item):
        if item["page_url"].endswith("/13"):
            raise ZeroDivisionError("unlucky")
        return item


class TerminatesOnBlockedUrl:
    async def process_item(self, item):
        if item["outcome"] == "blocked":
            await asyncio.sleep(0.5)  # until no other item is left
            os.kill(os.getpid(), signal.SIGTERM)
            await asyncio.sleep(0.5)
        return item


def normalize_and_die_once(text):
    """Kills the first process that gets here after the file named by DIE_ONCE has appeared."""
    with suppress(KeyError, FileNotFoundError):
        Path(os.environ["DIE_ONCE"]).unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    return normalize(text)


class PublicResolver(CachingThreadedResolver):
    """Sends no query. Tests that use it go through a proxy on loopback, so nothing connects to these addresses."""

    def getHostByName(self, name, timeout=()):
        if name == "127.0.0.1":
            return defer.succeed(name)
        if name.endswith("shop.test"):
            return defer.succeed("93.184.216.34")
        return defer.succeed("10.0.0.5") if name == "intranet.test" else defer.fail(DNSLookupError(name))
