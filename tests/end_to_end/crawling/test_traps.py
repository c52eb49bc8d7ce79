"""Traps in a real crawl."""

from tests.support.audits import FAST, audit_of
from tests.support.sites import NOUNS, links, page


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
