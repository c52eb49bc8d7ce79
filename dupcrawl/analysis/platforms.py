"""What each part of a site is made with and served by, as a few of its stored pages and their headers show."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dupcrawl.content.parsing.html import Tree, parse
from dupcrawl.model import KeptHeaders, Visit
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.responses import StoredResponses
from dupcrawl.urls import site_of, split

_FOLDERS_ASKED = 12  # of each site, the largest
_PAGES_ASKED = 2  # of each folder


class Platform(StrEnum):
    """In the order of the summary, so a plug-in follows its platform."""

    WORDPRESS = "WordPress"
    WOOCOMMERCE = "WooCommerce"
    YOAST = "Yoast SEO"
    RANK_MATH = "Rank Math"
    ALL_IN_ONE_SEO = "All in One SEO"
    SHOPIFY = "Shopify"
    MAGENTO = "Magento"
    PRESTASHOP = "PrestaShop"
    OPENCART = "OpenCart"
    DRUPAL = "Drupal"
    JOOMLA = "Joomla"
    TYPO3 = "TYPO3"
    GHOST = "Ghost"
    MEDIAWIKI = "MediaWiki"
    WIX = "Wix"
    SQUARESPACE = "Squarespace"
    WEBFLOW = "Webflow"
    NEXT_JS = "Next.js"
    ASTRO = "Astro"
    GATSBY = "Gatsby"
    JEKYLL = "Jekyll"
    HUGO = "Hugo"
    DOCUSAURUS = "Docusaurus"
    SPHINX = "Sphinx"
    MKDOCS = "MkDocs"
    GITHUB_PAGES = "GitHub Pages"
    NETLIFY = "Netlify"
    VERCEL = "Vercel"
    CLOUDFLARE = "Cloudflare Pages or Workers"
    NGINX = "nginx"
    APACHE = "Apache"


class _Signs(NamedTuple):
    """Any one is enough. Pictures and links are none, since they may lead to anyone's site."""

    generator: str = ""  # how the meta tag starts, in lower case
    selector: str = ""
    header: tuple[str, str] | None = None  # its name, and a part of its value in lower case


def _assets(path: str) -> str:
    return f'script[src*="{path}"],link[rel=stylesheet][href*="{path}"]'


_SIGNS = {
    Platform.WORDPRESS: _Signs(
        "wordpress", f"{_assets('/wp-content/')},{_assets('/wp-includes/')}", ("Link", "//api.w.org/")
    ),
    Platform.WOOCOMMERCE: _Signs("woocommerce", _assets("/plugins/woocommerce/") + ",body.woocommerce-no-js"),
    Platform.YOAST: _Signs(selector="script.yoast-schema-graph"),
    Platform.RANK_MATH: _Signs(selector="script.rank-math-schema,script.rank-math-schema-pro"),
    Platform.ALL_IN_ONE_SEO: _Signs("all in one seo", "script.aioseo-schema"),
    Platform.SHOPIFY: _Signs(selector='meta[name^="shopify-"],' + _assets("/cdn/shop/t/")),
    Platform.MAGENTO: _Signs(selector='script[type="text/x-magento-init"]'),
    Platform.PRESTASHOP: _Signs("prestashop", _assets("/modules/ps_")),
    Platform.OPENCART: _Signs(selector=_assets("catalog/view/javascript/")),
    Platform.DRUPAL: _Signs("drupal", "[data-drupal-selector],[data-drupal-link-system-path]"),
    Platform.JOOMLA: _Signs("joomla", "script.joomla-script-options"),
    Platform.TYPO3: _Signs("typo3", f"{_assets('typo3temp/')},{_assets('typo3conf/')}"),
    Platform.GHOST: _Signs("ghost ", "script[data-ghost]"),
    Platform.MEDIAWIKI: _Signs("mediawiki", "body.mediawiki"),
    Platform.WIX: _Signs("wix.com", _assets("//static.parastorage.com/")),
    Platform.SQUARESPACE: _Signs(selector=_assets("//assets.squarespace.com/"), header=("Server", "squarespace")),
    Platform.WEBFLOW: _Signs("webflow", "html[data-wf-site]"),
    Platform.NEXT_JS: _Signs(selector=_assets("/_next/static/"), header=("X-Powered-By", "next.js")),
    Platform.ASTRO: _Signs("astro v", _assets("/_astro/") + ",astro-island"),
    Platform.GATSBY: _Signs("gatsby", "#___gatsby"),
    Platform.JEKYLL: _Signs("jekyll"),
    Platform.HUGO: _Signs("hugo "),
    Platform.DOCUSAURUS: _Signs("docusaurus", "#__docusaurus,meta[name=docusaurus_locale]"),
    Platform.SPHINX: _Signs(selector=_assets("_static/documentation_options.js") + ",div.sphinxsidebar"),
    Platform.MKDOCS: _Signs("mkdocs", '#mkdocs-search-query,footer a[href="https://www.mkdocs.org/"]'),
    Platform.GITHUB_PAGES: _Signs(header=("Server", "github.com")),
    Platform.NETLIFY: _Signs(header=("Server", "netlify")),
    Platform.VERCEL: _Signs(header=("Server", "vercel")),
    # Cloudflare's header is also that of any site behind its proxy, so only `host` tells.
    Platform.NGINX: _Signs(header=("Server", "nginx")),
    Platform.APACHE: _Signs(header=("Server", "apache")),
}
_PLUG_INS = {Platform.WOOCOMMERCE, Platform.YOAST, Platform.RANK_MATH, Platform.ALL_IN_ONE_SEO}
BY_HOST_OPTION = {
    "github-pages": Platform.GITHUB_PAGES,
    "netlify": Platform.NETLIFY,
    "vercel": Platform.VERCEL,
    "vercel-clean-urls": Platform.VERCEL,
    "cloudflare-pages": Platform.CLOUDFLARE,
    "cloudflare-workers": Platform.CLOUDFLARE,
    "nginx": Platform.NGINX,
    "apache": Platform.APACHE,
}
_HOSTS = set(BY_HOST_OPTION.values())


@dataclass
class Platforms:
    """By site and first folder, since a shop's /blog/ may run on something else. The folder "" is the site's top."""

    by_folder: dict[tuple[str, str], set[Platform]] = field(default_factory=dict)

    def of(self, url: str) -> set[Platform]:
        site, folder = _folder_of(url)
        return self.by_folder.get((site, folder), self.by_folder.get((site, ""), set()))

    def names_by_site(self) -> dict[str, list[str]]:
        found: dict[str, set[Platform]] = defaultdict(set)
        for (site, _), platforms in sorted(self.by_folder.items()):
            found[site] |= platforms
        return {site: [each.value for each in Platform if each in found[site]] for site in found if found[site]}


def find_platforms(pages: list[Visit], store: CrawlData, host: str | None) -> Platforms:
    """`host` is the option: what will serve a build."""
    by_site: dict[str, dict[str, list[Visit]]] = defaultdict(lambda: defaultdict(list))
    sizes = Counter(_folder_of(page.url) for page in pages)
    for page in sorted(pages, key=lambda page: len(page.url)):  # so a home page comes first
        site, folder = _folder_of(page.url)
        by_site[site][folder if sizes[site, folder] > 1 else ""].append(page)  # /a-post/ alone is no folder
    responses, platforms = StoredResponses(store), Platforms()
    for site, folders in by_site.items():
        for folder in sorted(folders, key=lambda name: (name != "", -len(folders[name])))[:_FOLDERS_ASKED]:
            found = {BY_HOST_OPTION[host]} if host else set()
            for page in folders[folder][:_PAGES_ASKED]:
                found |= recognise(parse(store.html(page.key)), responses.headers_of(page.key))
            if found <= _HOSTS:  # Hugo names itself on the home page alone
                found |= platforms.by_folder.get((site, ""), set()) & {Platform.HUGO}
            platforms.by_folder[site, folder] = found
    return platforms


def recognise(tree: Tree, headers: KeptHeaders) -> set[Platform]:
    generators = [(tag.attrs.get("content") or "").lower() for tag in tree.css('meta[name="generator" i]')]

    def is_shown(signs: _Signs) -> bool:
        if signs.generator and any(name.startswith(signs.generator) for name in generators):
            return True
        if signs.header and any(signs.header[1] in value.lower() for value in headers.get(signs.header[0], ())):
            return True
        return bool(signs.selector) and tree.css_first(signs.selector) is not None

    found = {platform for platform, signs in _SIGNS.items() if is_shown(signs)}
    return found | {Platform.WORDPRESS} if found & _PLUG_INS else found


def _folder_of(url: str) -> tuple[str, str]:
    folder, slash, _ = split(url).path[1:].partition("/")
    return site_of(url), folder if slash else ""
