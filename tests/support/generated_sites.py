"""Small sites that nobody wrote by hand: a sound shop, with some causes of duplicates laid over it by a seed."""

import random
from dataclasses import dataclass, field, replace

from tests.support.offline import ORIGIN, judged
from tests.support.sites import NOINDEX, NOUNS, Reply, prose, redirect

PER_PAGE = 3


@dataclass
class Page:
    """Its fields are what a fix can change."""

    heading: str
    content: str
    language: str = "en"
    canonical: str | None = None
    noindex: bool = False
    hreflangs: dict = field(default_factory=dict)
    links: list = field(default_factory=list)

    def html(self):
        head = f'<link rel="canonical" href="{ORIGIN}{self.canonical}">' if self.canonical else ""
        head += "".join(
            f'<link rel=alternate hreflang={code} href="{ORIGIN}{to}">' for code, to in self.hreflangs.items()
        )
        links = " ".join(f'<a href="{to}">more</a>' for to in self.links)
        return (
            f"<!doctype html><html lang={self.language}><head><title>{self.heading} | Shop</title>{head}"
            f"{NOINDEX * self.noindex}</head><body><main><h1>{self.heading}</h1>{self.content}</main>"
            f"<footer><nav>{links}</nav></footer></body></html>"
        )


@dataclass
class GeneratedSite:
    pages: dict  # by path: a Page, or a Reply
    sitemap: set
    causes: list = field(default_factory=list)

    def replies(self):
        return {path: page.html() if isinstance(page, Page) else page for path, page in self.pages.items()}

    def audit(self, **options):
        return judged(self.replies(), sitemap=sorted(self.sitemap), **options)

    def copy(self):
        pages = {
            path: replace(page, hreflangs=dict(page.hreflangs), links=list(page.links))
            if isinstance(page, Page)
            else page
            for path, page in self.pages.items()
        }
        return GeneratedSite(pages, set(self.sitemap), self.causes)

    def after(self, fixes):
        """The site once these rows of fixes.csv are carried out."""
        site = self.copy()
        for fix in fixes:
            action, url, target = fix["action"], fix["url"], fix["target"]
            page = site.pages.get(fix["on_page"] or url)
            if action == "redirect":
                site.pages[url] = redirect(target)
            elif action == "remove":
                site.pages[url] = Reply(status=410)
            elif action == "sitemap":
                site.sitemap = site.sitemap - {url} | {target} - {None}
            elif action == "noindex":
                page.noindex = True
            elif action == "canonical":
                page.canonical = target
            elif action == "hreflang":
                links = {code: target if to == url else to for code, to in page.hreflangs.items()}
                page.hreflangs = {code: to for code, to in links.items() if to}
            elif action == "link" and isinstance(page, Page):
                page.links = [to for to in (target if to == url else to for to in page.links) if to]
        return site


def generate(seed):
    return _Builder(random.Random(seed)).build()


def cards(paths):
    cards = "".join(
        f'<li class=card><h2><a href="{path}">About {path}</a></h2><p>{prose(("teaser", path), 2)}</p></li>'
        for path in paths
    )
    return f"<ul>{cards}</ul>"


class _Builder:
    def __init__(self, dice):
        self.dice = dice
        self.end = dice.choice(["", "/"])
        self.has_canonicals = dice.random() < 0.6
        self.pager = dice.choice(["?page={}", "?from_row={}", "/page/{}" + self.end])
        self.site = GeneratedSite({}, set())
        self.products = [self.path(f"/product/{noun}") for noun in dice.sample(NOUNS, 8)]
        self.lists = {}

    def build(self):
        for path in self.products:
            self.add(path, Page(f"The {path.split('/')[2]}", f"<p>{prose(path, 14)}</p>"))
        for name, items in (("tools", self.products[:5]), ("garden", self.products[5:])):
            self.add_list(self.path(f"/category/{name}"), name.title(), items)
        self.add("/", Page("Welcome", f"<p>{prose('home', 14)}</p>"))
        if self.dice.random() < 0.5:
            self.site.sitemap = set(self.site.pages)
        for cause in sorted(self.dice.sample(CAUSES, self.dice.randint(1, 5)), key=CAUSES.index):
            self.site.causes.append(cause.__name__)
            cause(self)
        if self.dice.random() < 0.3:  # as a generator does that lists whatever it finds
            self.site.sitemap |= set(self.some(self.site.pages))
        self.site.pages["/"].links += list(self.site.pages)
        return self.site.copy()

    def path(self, bare):
        return bare + self.end

    def numbered(self, first, number):
        return (first.removesuffix("/") if self.pager[0] == "/" else first) + self.pager.format(number)

    def some(self, paths, fewest=1):
        paths = sorted(paths)
        return self.dice.sample(paths, self.dice.randint(min(fewest, len(paths)), len(paths)))

    def add(self, path, page):
        self.site.pages[path] = replace(page, canonical=path if self.has_canonicals else None)
        return self.site.pages[path]

    def add_list(self, first, heading, items):
        starts = range(0, len(items), PER_PAGE)
        self.lists[first] = [first, *(self.numbered(first, number + 1) for number in range(1, len(starts)))]
        for path, start in zip(self.lists[first], starts, strict=True):
            self.add(path, Page(heading, cards(items[start : start + PER_PAGE]), links=list(self.lists[first])))

    def add_copy(self, path, original, extra=""):
        page = self.site.pages[original]
        if isinstance(page, Page) and path not in self.site.pages:
            self.add(path, replace(page, content=page.content + extra))

    def live_pages(self):
        return [path for path, page in self.site.pages.items() if isinstance(page, Page) and path != "/"]


def second_language(site):
    has_hreflang, has_numbers = site.dice.random() < 0.7, site.dice.random() < 0.5
    for path in site.live_pages():
        page = site.site.pages[path]
        content = page.content.replace('href="/', 'href="/de/')
        if path in site.products and site.dice.random() < 0.6:
            content = f"<p>{prose(('de', path), 14)}</p>"
        twin = site.add(f"/de{path}", replace(page, content=content, language="de", links=[]))
        if has_hreflang:
            first = next((first for first, pages in site.lists.items() if path in pages and not has_numbers), path)
            page.hreflangs = twin.hreflangs = {"en": first, "de": f"/de{first}"}


def both_slashes(site):
    """A sitemap has the odd pair go the other way."""
    for path in site.some(site.products, 2):
        other = path.removesuffix("/") if site.end else f"{path}/"
        site.add_copy(other, path)
        if site.dice.random() < 0.3:
            site.site.sitemap = site.site.sitemap - {path} | {other}


def second_folder(site):
    for path in site.some(site.products, 2):
        site.add_copy(other := path.replace("/product/", "/item/"), path)
        if site.dice.random() < 0.3:
            site.site.sitemap.add(other)


def review_forms(site):
    for path in site.some(site.products, 2):
        site.add_copy(site.path(path.removesuffix("/") + "/reviews/add"), path, "<h2>Say what you think</h2>")


def category_paths(site):
    for first, items in zip(list(site.lists), (site.products[:5], site.products[5:]), strict=False):
        for path in items:
            site.add_copy(first.removesuffix("/") + path.removeprefix("/product"), path)


def old_versions(site):
    for version in site.some(["1.0", "2.0", "next"]):
        for path in site.some(site.products, 3):
            site.add_copy(f"/{version}{path}", path, site.dice.choice(["", "<p>It was slower then.</p>"]))


def clones(site):
    for path in site.products[:2]:
        site.add_copy(site.path(path.removesuffix("/") + "-copy"), path)


def variants(site):
    for colour in ("red", "blue", "green"):
        site.add(site.path(f"/product/tent-{colour}"), Page(f"Tent in {colour}", f"<p>{prose('tent', 14)}</p>"))


def first_page_again(site):
    for first in site.lists:
        site.add_copy(site.numbered(first, 1), first)


def filters(site):
    for first in list(site.lists):
        for query in site.some(["sort=price", "color=red", "color=red&sort=price", "color=blue"]):
            items = site.dice.sample(site.products, site.dice.randint(0, PER_PAGE))
            site.add(
                f"{first}?{query}", Page(site.site.pages[first].heading, cards(items) if items else "<p>None.</p>")
            )


def tag_like_a_category(site):
    site.add_list(site.path("/tag/diy"), "Do it yourself", site.products[:5])
    site.add_list(site.path("/tag/new"), "New", site.products[2:7])


def search_and_sign_in(site):
    site.add("/search?q=tent", Page("Search results", cards(site.products[:2])))
    for query in ("", "?next=/a", "?next=/b"):
        site.add(f"/login{query}", Page("Sign in", "<form><input name=user><input type=password></form>"))


def missing_products(site):
    for name in site.some(["gone", "sold", "old"]):
        site.add(site.path(f"/product/{name}"), Page("Product not found", f"<p>{prose('sorry', 3)}</p>"))


def tracking(site):
    for path in site.some([path for path in site.live_pages() if "?" not in path])[:6]:
        site.add_copy(f"{path}?utm_source=mail", path)
        if site.dice.random() < 0.5:
            site.site.pages[f"{path}?utm_source=mail"].canonical = path


def later_pages_name_the_first(site):
    for first, paths in site.lists.items():
        for path in paths:
            site.site.pages[path].canonical = first


def inherited_canonical(site):
    for path in site.some(site.live_pages(), 3):
        site.site.pages[path].canonical = "/"


def stray_canonicals(site):
    site.site.pages |= {"/404": Reply(status=404), "/moved": redirect(site.dice.choice(site.products))}
    for path in site.some(site.live_pages())[:5]:
        site.site.pages[path].canonical = site.dice.choice(sorted(site.site.pages))


def stray_noindex(site):
    for path in site.some(site.live_pages())[:3]:
        site.site.pages[path].noindex = True


CAUSES = [
    *(second_language, both_slashes, second_folder, review_forms, category_paths, old_versions, clones, variants),
    *(first_page_again, filters, tag_like_a_category, search_and_sign_in, missing_products, tracking),
    *(later_pages_name_the_first, inherited_canonical, stray_canonicals, stray_noindex),
]
