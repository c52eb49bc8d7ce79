"""Traps in a real crawl."""

from urllib.parse import urlencode

from tests.crawling.simulation import simulate
from tests.support.audits import FAST, audit_of
from tests.support.sites import NOUNS, links, page, prose
from tests.support.trap_sites import STOCK, number, query


def wiki(path):
    """25 articles, each with noindex views: its history, the diffs between its revisions, and a media manager."""
    asked = query(path)
    name, view = asked.get("id", "page0"), asked.get("do")

    def link(**more):
        return f"/doku.php?{urlencode({'id': name} | more)}"

    tools = [link(), *(link(do=do) for do in ("edit", "revisions", "backlink", "media"))]
    if not view:
        n = number(name)
        return prose(name), [*tools, *(f"/doku.php?id=page{child}" for child in (2 * n + 1, 2 * n + 2) if child < 25)]
    if view in ("revisions", "diff"):
        tools += [link(do="diff", rev=rev, difftype=kind) for rev in range(6) for kind in ("inline", "sidebyside")]
    if view == "media":
        tools += [
            link(do="media", image=f"{noun}.png", tab=tab) for noun in NOUNS[:10] for tab in ("view", "log", "use")
        ]
    return f"{view} of {name}. {STOCK[0]}", tools, True


def test_a_wikis_noindex_views_do_not_cost_many_times_the_wiki():
    crawled = simulate(wiki, 350)
    assert crawled.fetched >= {f"/doku.php?id=page{n}" for n in range(25)}
    assert crawled.kinds == {"parameter_combinations"}


def test_a_cut_in_doubt_makes_the_audit_partial(tmp_path):
    def heat(n):
        cells = "".join(
            f"<tr><td>Lane {noun}</td><td>{3_000 + 97 * n + 7 * at}</td>" for at, noun in enumerate(NOUNS[:6])
        )
        return page(f"<h1>Heat {n}</h1><table>{cells}</table>", around=links(f"/heat/{n + 1}"))

    site = {f"/heat/{n}": heat(n) for n in range(60)}
    audit = audit_of(site, tmp_path / "out", unlinked=list(site)[1:], flags=FAST, expect=4, probe=0, fail_on="critical")
    (gap,) = audit.summary["incomplete_because"]
    assert "differ enough to be content" in gap
    assert [trap["pattern"] for trap in audit.summary["traps"]] == ["/heat/*"]
    assert audit.summary["left_out"] == {"traps": audit.summary["traps"][0]["urls"]}
