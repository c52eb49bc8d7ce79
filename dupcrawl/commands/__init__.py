"""Scrapy commands that this project replaces. Scrapy imports this before the rest, so here the imports are sped up."""

from importlib import import_module

from dupcrawl.processes import collect_garbage_seldom

collect_garbage_seldom()
# As it loads, Scrapy's handler inspects each module that is loaded already, many times over.
import_module("scrapy.core.downloader.handlers.http11")
