"""Pages whose similarity is known to the shingle."""

from tests.support.sites import article, links, page

A, B, C = article("a"), article("b"), article("c")
NEARLY_A = f"{A}<p>Now in green.</p>"


def words(start, stop):
    """A text of distinct words. Two such texts share a shingle for each common word after the first three."""
    return "<p>" + " ".join(f"word{n}" for n in range(start, stop)) + "</p>"


def link_to(url):
    return f'<link rel="canonical" href="{url}">'


def linking(*hrefs, seed="hub"):
    return page(article(seed), around=links(*hrefs))


def alternates(**paths):
    tag = '<link rel="alternate" hreflang="{}" href="{{{{origin}}}}{}">'
    return "".join(tag.format(code.replace("_", "-"), path) for code, path in paths.items())


def in_language(code, html):
    return html.replace("<html>", f'<html lang="{code}">')


def titled(title, html):
    return html.replace("<title>Page", f"<title>{title}")


def described(text):
    return f'<meta name="description" content="{text}">'
