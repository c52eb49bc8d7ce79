"""The setting that makes a change on a common platform, where the platform's own documentation has one."""

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.tasks.moves import Move
from dupcrawl.tasks.task import Reason
from dupcrawl.urls import site_of

_SETTINGS = {
    "docusaurus": {
        "redirected_references trailing_slash /": "In Docusaurus, set trailingSlash: true in docusaurus.config.js.",
        "redirected_references trailing_slash ": "In Docusaurus, set trailingSlash: false in docusaurus.config.js.",
    },
    "shopify": {"category_path": "In Shopify, remove “| within: collection” from the theme's product links."},
}


def setting_for(reason: Reason, where: Move | str, url: str, site: Site) -> str | None:
    topics = [f"{reason.name} {where.kind} {where.new}", reason.name] if isinstance(where, Move) else [reason.name]
    for generator in site.generators.get(site_of(url), ()):
        for platform, settings in _SETTINGS.items():
            if generator.startswith(platform):
                return next((settings[topic] for topic in topics if topic in settings), None)
    return None
