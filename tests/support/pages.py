"""Pages whose similarity is known to the shingle."""

from tests.support.sites import article, links, page, prose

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


def listing_of(*paths, heading="Latest", head=""):
    """A list that prints whole what `article(path, 30)` has at each path."""
    items = "".join(
        f'<article><h2><a href="{path}">Notes on {path}</a></h2><p>{prose(path, 30)}</p></article>' for path in paths
    )
    return page(f"<h1>{heading}</h1>{items}", head)


def posts(*paths):
    return {path: page(article(path, 30)) for path in paths}


def script_redirect(to):
    return page("Moved", f'<script>location.replace("{to}")</script>' + link_to(f"{{{{origin}}}}{to}"))
