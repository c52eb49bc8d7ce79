"""What of a run's setup decides whether another run may reuse its pages, and other processes may read them."""

from scrapy import Spider
from scrapy.http import Headers
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from dupcrawl.model import Client
from dupcrawl.options.table import Options
from dupcrawl.settings import ITEM_PIPELINES_BASE
from dupcrawl.urls import key_of

_NEGOTIATING_HEADERS = ("User-Agent", "Accept-Language")


def client_of(spider: Spider, options: Options) -> Client:
    """Of a login only the presence counts, since not even a hash of a secret is stored."""
    settings = spider.settings
    headers = Headers({"User-Agent": settings["USER_AGENT"]})
    headers.update({name: value for name, value in settings.getdict("DEFAULT_REQUEST_HEADERS").items() if value})
    headers.update(dict(options.headers))
    negotiated = [headers.get(name) for name in _NEGOTIATING_HEADERS]
    logins = [bool(options.auth), bool(options.cookies), sorted(name.lower() for name, _ in options.headers)]
    return Client(key=key_of(repr((negotiated, logins, options.is_staged))), is_plain=_is_plain(spider))


def may_read_elsewhere(spider: Spider) -> bool:
    """Whether no code of the user's can see an item, which would then lack its tree."""
    return _is_plain(spider) and not _has_own_components(spider.settings, "ADDONS")


def _is_plain(spider: Spider) -> bool:
    settings = spider.settings
    is_subclass = type(spider).__module__ != "dupcrawl.spiders.site"
    has_own_chain = dict(settings.get_component_priority_dict_with_base("ITEM_PIPELINES")) != ITEM_PIPELINES_BASE
    return not (is_subclass or has_own_chain or _has_own_components(settings, "SPIDER_MIDDLEWARES", "EXTENSIONS"))


def _has_own_components(settings: BaseSettings, *names: str) -> bool:
    enabled = (component for name in names for component, place in settings.getdict(name).items() if place is not None)
    return any(not load_object(component).__module__.startswith("dupcrawl.") for component in enabled)
