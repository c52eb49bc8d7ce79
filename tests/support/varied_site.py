"""One audit with something of everything that a report or an export shows."""

from tests.support import spun_texts
from tests.support.hostile_text import FORMULAS
from tests.support.offline import BLOCKED, ORIGIN, UNANSWERED
from tests.support.pages import in_language, link_to, titled
from tests.support.products import SHARED, product, shop
from tests.support.sites import Reply, article, page, prose, redirect
from tests.support.synthetic import audit_offline


def varied_audit(out):
    """Languages, versions, clicks, failures, a farm that takes several pages to list, a rewrite and a shared body."""

    def english(content, head=""):
        return in_language("en", page(content, head))

    site = {"/": english(article("home"))}
    for name in ("install", "usage", "faq"):
        site |= {f"/docs/{version}{name}": english(article(name)) for version in ("", "1.0/")}
        site[f"/fr/docs/{name}"] = in_language("fr", page(article("traduit" if name == "faq" else name)))
    for number in range(60):
        hours = "at night" if number == 41 else "by day"
        site[f"/towns/t{number}"] = english(f"<p>Plumber in Town{number}. {prose('a')} Open {hours}. {prose('b')}</p>")
    for path, title in FORMULAS.items():
        site[path] = titled(title.replace("<", "&lt;"), english("<p>Soon.</p>"))
        site[f"{path}?=1+1"] = site[path]
    words = spun_texts.original("story")
    site |= shop(count=6) | {"/jug": product(20, SHARED), "/pitcher": product(30, SHARED)}
    site |= {
        "/story": english(f"<p>{' '.join(words)}</p>"),
        "/story-retold": english(f"<p>{' '.join(spun_texts.swapped(words, 0.3))}</p>"),
        "/kettle": english(article("kettle")),
        "/kettle-right": english(article("kettle"), link_to(f"{ORIGIN}/kettle")),
        "/kettle-hidden": english(article("kettle"), '<meta name="robots" content="noindex">'),
        "/kettle-broken": english(article("kettle"), link_to(f"{ORIGIN}/down")),
        "/caf%C3%A9/a%20b?x=1&y=a+b": titled("Coffee", english(article("coffee"))),
        "/ja/a": page(f"<p>東京{''.join(spun_texts.CHARACTERS[:200])}</p>"),
        "/ja/b": page(f"<p>大阪{''.join(spun_texts.CHARACTERS[:200])}</p>"),
        "/down": Reply(status=500),
        "/silent": UNANSWERED,
        "/closed": BLOCKED,
        "/old": redirect("/kettle"),
    }
    return audit_offline(out, site, clicks={"/towns/t7": 900, "/towns/t30": 40})
