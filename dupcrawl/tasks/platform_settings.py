"""The settings of common platforms, each with the source that bears it out. The first that fits is named."""

from typing import NamedTuple

from dupcrawl.analysis.platforms import Platform
from dupcrawl.tasks import moves
from dupcrawl.tasks import platform_fit as fit
from dupcrawl.urls import differences as ways


class Setting(NamedTuple):
    platform: Platform
    reasons: tuple[str, ...]  # by name
    words: str
    source: str
    conditions: tuple[fit.Condition, ...] = ()


_ARCHIVES = ("repeated_archive", "short_archive")
_COPIES = ("clone", "same_text", "second_address")
_UNDER_CATEGORY = ("category_path", "second_address")
_LINKS = ("linked_under_category", "linked_not_canonical")
_WRONG_BASE = ("canonical_foreign_host", "canonical_insecure")
_RESPELLING = ("respelling",)

_OWN_POST = (fit.pages_name_themselves, fit.pages_are_no_lists)
_NO_QUERY = (fit.pages_have_no_canonical, fit.all_queries_go)
_WHOLE_VERSIONS = (fit.pages_have_no_canonical, fit.versions_go_whole)
_WITH_SLASH = (fit.whole_site_ends_up(ways.TRAILING_SLASH, "/"),)
_WITHOUT_SLASH = (fit.whole_site_ends_up(ways.TRAILING_SLASH, ""),)

_YOAST_CANONICALS = "https://developer.yoast.com/features/seo-tags/canonical-urls/functional-specification/"
_YOAST_SOURCE = "https://github.com/Yoast/wordpress-seo"
_RANK_MATH_SOURCE = "https://github.com/rankmath/seo-by-rank-math/tree/master/assets/admin/src"
_MAGENTO_MODULES = "https://github.com/magento/magento2/tree/2.4-develop/app/code/Magento"
_MAGENTO_SEO = "under Catalog > Search Engine Optimization in the configuration"
_JOOMLA_SOURCE = "https://github.com/joomla/joomla-cms/blob/HEAD/administrator"
_DOCUSAURUS_SOURCE = "https://github.com/facebook/docusaurus/blob/main"
_SPHINX_BASE = "https://www.sphinx-doc.org/en/master/usage/configuration.html#confval-html_baseurl"
_MKDOCS_BASE = "https://www.mkdocs.org/user-guide/configuration/#site_url"
_STATIC_HOSTS = "https://github.com/slorber/trailing-slash-guide/blob/main/docs/Hosting-Providers.md"
_NETLIFY_RULES = "https://docs.netlify.com/routing/redirects/redirect-options/"

SETTINGS = (
    Setting(
        Platform.YOAST,
        _ARCHIVES,
        "In Yoast SEO, edit each tag or category and answer No to “Allow search engines to show this … in search "
        "results?”. For an author, tick the box for this in their profile.",
        _YOAST_SOURCE,
        (fit.archives_are_not_by_date,),
    ),
    Setting(
        Platform.YOAST,
        _COPIES,
        "In Yoast SEO, edit the copy and enter the URL to keep as its canonical URL.",
        _YOAST_CANONICALS,
        _OWN_POST,
    ),
    Setting(
        Platform.RANK_MATH,
        _ARCHIVES,
        "In Rank Math, edit each tag, category or author, and tick No Index under Advanced > Robots Meta.",
        f"{_RANK_MATH_SOURCE}/sidebar/components/Advanced",
        (fit.archives_are_not_by_date,),
    ),
    Setting(
        Platform.RANK_MATH,
        _COPIES,
        "In Rank Math, edit the copy and enter the URL to keep under Advanced > Canonical URL.",
        f"{_RANK_MATH_SOURCE}/sidebar/components/Advanced",
        _OWN_POST,
    ),
    Setting(
        Platform.RANK_MATH,
        ("search_results",),
        "In Rank Math, turn on “Noindex Search Results”.",
        f"{_RANK_MATH_SOURCE}/settings/pages/titles/misc",
        (fit.is_wordpress_search,),
    ),
    Setting(
        Platform.WOOCOMMERCE,
        ("variants",),
        "In WooCommerce, a product's colours or sizes belong in one variable product, with attributes that are "
        "“Used for variations”.",
        "https://woocommerce.com/document/variable-product/",
    ),
    Setting(
        Platform.WORDPRESS,
        ("no_canonical", "filter"),
        "WordPress writes no canonical on its lists. An SEO plug-in such as Yoast SEO adds one that leaves out such "
        "parameters and keeps the page's number.",
        _YOAST_CANONICALS,
        (fit.has_no_seo_plug_in, fit.pages_have_no_canonical, fit.parameters_go_everywhere),
    ),
    Setting(
        Platform.WORDPRESS,
        _ARCHIVES,
        "In WordPress, an SEO plug-in such as Yoast SEO or Rank Math lets you set noindex on a single tag, category "
        "or author.",
        _YOAST_SOURCE,
        (fit.has_no_seo_plug_in, fit.archives_are_not_by_date),
    ),
    Setting(
        Platform.WORDPRESS,
        _COPIES,
        "In WordPress, an SEO plug-in such as Yoast SEO or Rank Math gives each post a field for its canonical URL.",
        _YOAST_CANONICALS,
        (fit.has_no_seo_plug_in, *_OWN_POST),
    ),
    Setting(
        Platform.SHOPIFY,
        _UNDER_CATEGORY + _LINKS,
        "In Shopify, remove “| within: collection” from the theme's product links.",
        "https://shopify.dev/docs/api/liquid/filters/within",
        (fit.are_products_in_collections,),
    ),
    Setting(
        Platform.MAGENTO,
        _UNDER_CATEGORY,
        f"In Magento, turn on “Use Canonical Link Meta Tag For Products”, {_MAGENTO_SEO}.",
        f"{_MAGENTO_MODULES}/Catalog/etc/adminhtml/system.xml",
        (fit.pages_have_no_canonical, fit.pages_are_no_lists, fit.targets_are_at_the_top),
    ),
    Setting(
        Platform.MAGENTO,
        _LINKS,
        f"In Magento, turn off “Use Categories Path for Product URLs”, {_MAGENTO_SEO}.",
        f"{_MAGENTO_MODULES}/CatalogUrlRewrite/etc/adminhtml/system.xml",
        (fit.pages_are_no_lists, fit.targets_are_at_the_top, fit.differs_by(moves.ANY_FOLDER, moves.FOLDER)),
    ),
    Setting(
        Platform.MAGENTO,
        ("filter",),
        f"In Magento, turn on “Use Canonical Link Meta Tag For Categories”, {_MAGENTO_SEO}.",
        f"{_MAGENTO_MODULES}/Catalog/etc/adminhtml/system.xml",
        _NO_QUERY,
    ),
    Setting(
        Platform.JOOMLA,
        ("second_address",),
        "In Joomla, if this address is a second menu item, make it a Menu Item Alias of the first instead, and turn "
        "on its redirection.",
        f"{_JOOMLA_SOURCE}/components/com_menus/forms/item_alias.xml",
        (fit.is_another_folder,),
    ),
    Setting(
        Platform.JOOMLA,
        ("duplicate_description",),
        "In Joomla, empty “Site Meta Description” in the Global Configuration, and describe the home page in its "
        "menu item.",
        "https://ezone.co.uk/cms/meta-description-in-joomla.html",
        (fit.share_the_description_of_the_home_page,),
    ),
    *(
        Setting(
            Platform.JOOMLA,
            _RESPELLING,
            f"In Joomla 5.1 or later, choose “Enforce URLs {word} trailing slash” in the plug-in System - SEF.",
            f"{_JOOMLA_SOURCE}/language/en-GB/plg_system_sef.ini",
            conditions,
        )
        for word, conditions in (("with", _WITH_SLASH), ("without", _WITHOUT_SLASH))
    ),
    Setting(
        Platform.DRUPAL,
        _ARCHIVES,
        "In Drupal, the Metatag module can override the robots tag on each term or user.",
        "https://www.drupal.org/project/metatag",
        (fit.archives_are_not_by_date,),
    ),
    Setting(
        Platform.DRUPAL,
        ("clone", "same_text"),
        "In Drupal, the Metatag module can override the canonical URL on each node.",
        "https://www.drupal.org/project/metatag",
        _OWN_POST,
    ),
    Setting(
        Platform.TYPO3,
        ("no_canonical",),
        "In TYPO3, the system extension typo3/cms-seo writes each page's canonical.",
        "https://github.com/TYPO3/typo3/blob/main/typo3/sysext/seo/Classes/Canonical/CanonicalGenerator.php",
        (fit.pages_have_no_canonical, fit.parameters_go_everywhere),
    ),
    Setting(
        Platform.GHOST,
        _COPIES,
        "In Ghost, enter the URL to keep as the copy's canonical URL, in the post's settings.",
        "https://github.com/TryGhost/Ghost/blob/main/ghost/core/core/frontend/meta/canonical-url.js",
        _OWN_POST,
    ),
    Setting(
        Platform.MEDIAWIKI,
        ("no_canonical",),
        "In MediaWiki, set $wgEnableCanonicalServerLink = true in LocalSettings.php.",
        "https://github.com/wikimedia/mediawiki/blob/master/includes/MainConfigSchema.php",
        _NO_QUERY,
    ),
    Setting(
        Platform.NEXT_JS,
        ("canonical_ignored",),
        "Next.js streams metadata into the body from 15.2 on. Set htmlLimitedBots: /.*/ in next.config.js to keep it "
        "in the head.",
        "https://nextjs.org/docs/app/api-reference/config/next-config-js/htmlLimitedBots",
        (fit.canonicals_are_in_the_body,),
    ),
    Setting(
        Platform.GATSBY,
        ("no_canonical",),
        "In Gatsby, gatsby-plugin-canonical-urls adds a canonical to every page.",
        "https://github.com/gatsbyjs/gatsby/tree/master/packages/gatsby-plugin-canonical-urls",
        _NO_QUERY,
    ),
    Setting(
        Platform.JEKYLL,
        (*_COPIES, "old_version"),
        "In Jekyll with jekyll-seo-tag, set canonical_url in the front matter of each of these pages.",
        "https://github.com/jekyll/jekyll-seo-tag/blob/master/docs/advanced-usage.md",
        (fit.pages_name_themselves,),
    ),
    Setting(
        Platform.HUGO,
        ("names_first_page",),
        "In Hugo, make the list's own .Paginate call, with the same pages, before the canonical is written, and pass "
        "that pager's .URL through absURL. Any other first call, also of .Paginator, changes what the list shows.",
        "https://gohugo.io/templates/pagination/",
    ),
    Setting(
        Platform.HUGO,
        ("sitemap_not_canonical",),
        "In Hugo 0.125 or later, set disable to true under sitemap in each page's front matter.",
        "https://gohugo.io/configuration/sitemap/",
        (fit.pages_exist,),
    ),
    *(
        Setting(
            Platform.DOCUSAURUS,
            ("redirected_references",),
            f"In Docusaurus, set trailingSlash: {value} in docusaurus.config.js.",
            f"{_DOCUSAURUS_SOURCE}/packages/docusaurus-utils-common/src/applyTrailingSlash.ts",
            conditions,
        )
        for value, conditions in (("true", _WITH_SLASH), ("false", _WITHOUT_SLASH))
    ),
    Setting(
        Platform.DOCUSAURUS,
        ("clone", "same_text", "old_version"),
        "In Docusaurus, a canonical link in a <head> block of a page's Markdown replaces the built-in one.",
        "https://docusaurus.io/docs/markdown-features/head-metadata",
    ),
    Setting(
        Platform.DOCUSAURUS,
        ("other_version", "outgrown_version"),
        "In Docusaurus, noIndex: true under a version in the docs plug-in's versions hides that whole version.",
        "https://docusaurus.io/docs/api/plugins/@docusaurus/plugin-content-docs",
    ),
    Setting(
        Platform.DOCUSAURUS,
        ("full_text_in_list",),
        "In Docusaurus, put <!-- truncate --> after each post's opening, or {/* truncate */} in MDX.",
        "https://github.com/facebook/docusaurus/issues/9691",
    ),
    Setting(
        Platform.SPHINX,
        ("old_version",),
        "In Sphinx, build these versions again with html_baseurl set to the address of the version to keep.",
        _SPHINX_BASE,
        _WHOLE_VERSIONS,
    ),
    Setting(
        Platform.SPHINX,
        ("no_canonical",),
        "In Sphinx, set html_baseurl in conf.py to the manual's address.",
        _SPHINX_BASE,
        (*_NO_QUERY, fit.targets_are_files),
    ),
    Setting(Platform.SPHINX, _WRONG_BASE, "In Sphinx, that is html_baseurl in conf.py.", _SPHINX_BASE),
    Setting(
        Platform.MKDOCS,
        ("no_canonical",),
        "In MkDocs, set site_url in mkdocs.yml to the site's address.",
        _MKDOCS_BASE,
        _NO_QUERY,
    ),
    Setting(Platform.MKDOCS, _WRONG_BASE, "In MkDocs, that is site_url in mkdocs.yml.", _MKDOCS_BASE),
)

_IN_A_PATH = (fit.differs_by(ways.INDEX_FILE, ways.EXTENSION),)
# Where the redirects of a task go.
REDIRECT_PLACES = (
    Setting(
        Platform.GITHUB_PAGES,
        _RESPELLING,
        "On GitHub Pages, select “Enforce HTTPS” in the repository's settings.",
        "https://docs.github.com/en/pages/getting-started-with-github-pages/securing-your-github-pages-site-with-https",
        (fit.differs_by(ways.SCHEME),),
    ),
    Setting(
        Platform.NETLIFY,
        _RESPELLING,
        "Netlify's rules cannot add or remove a trailing slash. Its Pretty URLs redirect to /a/ for a/index.html and "
        "to /a for a.html, so turn them on and build the files to match.",
        _STATIC_HOSTS,
        (fit.differs_by(ways.TRAILING_SLASH),),
    ),
    Setting(
        Platform.NETLIFY,
        _RESPELLING,
        "On Netlify, add each to _redirects with the status 301!, since a rule without the ! gives way to the file.",
        _NETLIFY_RULES,
        _IN_A_PATH,
    ),
    *(
        Setting(Platform.VERCEL, _RESPELLING, f"On Vercel, set {option} in vercel.json.", _STATIC_HOSTS, conditions)
        for option, conditions in (
            ("trailingSlash to true", _WITH_SLASH),
            ("trailingSlash to false", _WITHOUT_SLASH),
            ("cleanUrls to true", (fit.whole_site_ends_up(ways.EXTENSION, ""),)),
        )
    ),
    Setting(
        Platform.VERCEL,
        _RESPELLING,
        "On Vercel, list them under redirects in vercel.json.",
        "https://vercel.com/docs/project-configuration",
        _IN_A_PATH,
    ),
    Setting(
        Platform.CLOUDFLARE,
        _RESPELLING,
        "On Cloudflare, add each to _redirects with the status 301.",
        "https://developers.cloudflare.com/pages/configuration/redirects/",
        (fit.differs_by(ways.INDEX_FILE, ways.EXTENSION, ways.TRAILING_SLASH, ways.LETTER_CASE),),
    ),
)
# On these a site has no server of its own, whatever a proxy's header says.
HOSTED = (
    Platform.SHOPIFY,
    Platform.WIX,
    Platform.SQUARESPACE,
    Platform.GITHUB_PAGES,
    Platform.NETLIFY,
    Platform.VERCEL,
    Platform.CLOUDFLARE,
)
