"""The setting that makes a change on a common platform, where the platform's own documentation has one."""

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.urls import site_of
from dupcrawl.urls.differences import INDEX_FILE, TRAILING_SLASH

# The changes that have no cause or finding of their own to be named by.
ADD_SLASH_TO_REFERENCES = "add a trailing slash"
DROP_SLASH_FROM_REFERENCES = "drop the trailing slash"
BASE_URL = "correct the base URL"
CATEGORY_IN_LINKS = "link without the category"
NUMBERED_NODE = "redirect /node/N"
OLD_VERSIONS = "old versions"
PAGER_CANONICAL = "later pages name themselves"
EXCERPTS = "show excerpts"
MISSING_CANONICAL = "canonical_missing"

_DRUPAL_REDIRECT = "In Drupal, install the Redirect module and turn on “Enforce clean and canonical URLs”."
_SETTINGS = {
    "docusaurus": {
        ADD_SLASH_TO_REFERENCES: "In Docusaurus, set trailingSlash: true in docusaurus.config.js.",
        DROP_SLASH_FROM_REFERENCES: "In Docusaurus, set trailingSlash: false in docusaurus.config.js.",
        BASE_URL: "In Docusaurus, that is url in docusaurus.config.js.",
        OLD_VERSIONS: "In Docusaurus, noIndex: true in the docs plugin's versions hides a whole version instead.",
    },
    "drupal": {TRAILING_SLASH: _DRUPAL_REDIRECT, INDEX_FILE: _DRUPAL_REDIRECT, NUMBERED_NODE: _DRUPAL_REDIRECT},
    "hugo": {
        BASE_URL: "In Hugo, that is baseURL in the site's configuration.",
        PAGER_CANONICAL: "In Hugo, a list's canonical should come from .Paginator.URL, not from .Permalink.",
        EXCERPTS: "In Hugo, use .Summary instead of .Content in the list template.",
    },
    "mkdocs": {
        BASE_URL: "In MkDocs, that is site_url in mkdocs.yml.",
        MISSING_CANONICAL: "In MkDocs, setting site_url in mkdocs.yml adds a canonical to every page.",
    },
    "shopify": {
        CATEGORY_IN_LINKS: "In Shopify, remove “| within: collection” from the theme's product links.",
        MISSING_CANONICAL: "In Shopify, the theme's head should declare {{ canonical_url }} as canonical.",
    },
    "wordpress": {
        BASE_URL: "In WordPress, that is “Site Address (URL)” under Settings, General.",
        EXCERPTS: "In WordPress, the theme's archive template should call the_excerpt() instead of the_content().",
    },
}


def with_setting(action: str, change: str, url: str, site: Site) -> str:
    """The action, followed by the setting for it if the pages of that URL's site name their generator."""
    for generator in site.generators.get(site_of(url), ()):
        for platform, settings in _SETTINGS.items():
            if generator.startswith(platform) and change in settings:
                return f"{action} {settings[change]}"
    return action
