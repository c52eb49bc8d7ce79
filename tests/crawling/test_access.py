"""When to ask again, which addresses may be asked, and whom credentials go to."""

import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from dupcrawl.crawling.access import Access
from dupcrawl.crawling.rate_limit import retry_after
from dupcrawl.urls import split


def test_retry_after_as_a_date():
    assert 58 < retry_after(format_datetime(datetime.now(UTC) + timedelta(minutes=1), usegmt=True).encode()) <= 60
    assert retry_after(b"soon") is None


ADDRESSES = {
    "shop.test": "93.184.216.34",
    "cdn.test": "93.184.216.35",
    "www.shop.test": "192.168.1.9",
    "lan.test": "10.0.0.5",
}


def trust(*named):
    async def resolver(host):
        return ADDRESSES.get(host)

    return Access(named, {split(url).origin: {"Cookie": "hush"} for url in named}, resolver)


@pytest.mark.parametrize(
    "url",
    [
        "http://www.shop.test/",
        "http://lan.test/",
        "http://127.0.0.1:81/",
        "http://169.254.0.7/",
        "http://[::ffff:a00:5]/",
    ],
)
def test_a_public_start_never_leads_to_a_private_address(url):
    assert not asyncio.run(trust("https://shop.test/").may_reach(url))
    assert asyncio.run(trust("https://shop.test/").may_reach("https://cdn.test/"))
    assert asyncio.run(trust("http://lan.test:8000/").may_reach(url))


def test_credentials_never_step_down_to_http():
    assert trust("http://shop.test/").credentials_for("https://shop.test/a")
    assert not trust("https://shop.test/").credentials_for("http://shop.test/a")
    assert not trust("https://shop.test/").credentials_for("https://www.shop.test/a")
