"""Each rule, on both sides of its boundary. A case is a site and the state of the finding on its page /x."""

import pytest

from dupcrawl.rules.judging import RULES
from tests.judging.pages import NEARLY_A, A, B, alternates, described, link_to, linking, titled, words
from tests.support.offline import BLOCKED, ORIGIN, UNANSWERED, judged
from tests.support.sites import NOINDEX, Reply, canonical, page, redirect

ACTIONABLE, HANDLED, ABSENT = "actionable", "handled", "absent"
PDF = Reply(b"%PDF-1.4", type="application/pdf")
TO_T = page(A, canonical("/t"))
EN_DE = alternates(en="/x", de="/y")
MISSING = {"/nowhere": ("missing_page", "/", page(A))}


def case(name, state, site, path="/x", **how):
    return name, state, site, path, how


def declaring(name, state, head):
    return case(name, state, {"/x": page(A, head), "/t": page(A)})


def with_target(name, state, target, **more):
    return case(name, state, {"/x": TO_T, "/t": target, **more})


def with_query(query, state, target="/x"):
    site = {f"/x?{query}": page(A, canonical(target)), target: page(B)}
    return case(f"?{query} names {target}", state, site, f"/x?{query}")


CASES = {
    "exact_duplicate": [
        case("two URLs", ACTIONABLE, {"/x": page(A), "/y": page(A)}),
        case("one word apart", ABSENT, {"/x": page(A), "/y": page(f"{A} more")}),
        case("only case and spaces apart", ACTIONABLE, {"/x": page(A), "/y": page(A.replace("The ", "THE  "))}),
        case("a redirect is no copy", ABSENT, {"/x": page(A), "/y": redirect("/x")}),
        case("the copy names it", HANDLED, {"/x": page(A), "/y": page(A, canonical("/x"))}),
        case("each names itself", ACTIONABLE, {"/x": page(A, canonical("/x")), "/y": page(A, canonical("/y"))}),
        case("the copy is noindex", HANDLED, {"/x": page(A), "/y": page(A, NOINDEX)}),
        case("one of two copies is noindex", ACTIONABLE, {"/x": page(A), "/y": page(A, NOINDEX), "/z": page(A)}),
        case("mutual hreflang", HANDLED, {"/x": page(A, EN_DE), "/y": page(A, EN_DE)}),
        case("one-way hreflang", ACTIONABLE, {"/x": page(A, EN_DE), "/y": page(A)}),
        case("99 characters", HANDLED, dict.fromkeys(["/x", "/y"], page("x" * 99))),
        case("100 characters", ACTIONABLE, dict.fromkeys(["/x", "/y"], page("x" * 100))),
        case("no text", ABSENT, dict.fromkeys(["/x", "/y"], page(""))),
        case("the copy is accepted", HANDLED, {"/x": page(A), "/y": page(A)}, accept=[["/y", "exact_duplicate", "ok"]]),
        case("another code is accepted", ACTIONABLE, {"/x": page(A), "/y": page(A)}, accept=[["/y", "soft_404", "ok"]]),
        case(
            "one of two is accepted", ACTIONABLE, dict.fromkeys(["/x", "/y", "/z"], page(A)), accept=[["/y", "*", "ok"]]
        ),
    ],
    "duplicate_not_consolidated": [
        case("no canonicals", ACTIONABLE, {"/x": page(A), "/y": page(A)}),
        case("resolved otherwise", HANDLED, {"/x": page(A), "/y": page(A, NOINDEX)}),
        case("one copy names none", ACTIONABLE, {"/x": TO_T, "/y": page(A), "/t": page(A)}),
        with_target("the target names none", ABSENT, page(A)),
        with_target("the target names itself", ABSENT, TO_T),
        *(
            case(name, state, {"/x": TO_T, "/y": TO_T, **target})
            for name, state, target in [
                ("a target that was not fetched", ABSENT, {}),
                ("a near target", ABSENT, {"/t": page(NEARLY_A)}),
                ("another text", ACTIONABLE, {"/t": page(B)}),
                ("a noindex target", ACTIONABLE, {"/t": page(A, NOINDEX)}),
                ("a blocked target", ACTIONABLE, {"/t": BLOCKED}),
                ("a missing target", ACTIONABLE, {"/t": Reply(status=404)}),
                ("a target that redirects", ACTIONABLE, {"/t": redirect("/u"), "/u": page(NEARLY_A)}),
                ("a target that names another", ACTIONABLE, {"/t": page(NEARLY_A, canonical("/u"))}),
            ]
        ),
        case(
            "sorted lists name the plain one",
            ABSENT,
            dict.fromkeys(["/t?sort=a", "/t?sort=b"], TO_T) | {"/t": page(B)},
            "/t?sort=a",
        ),
    ],
    "thin_content": [
        case("99 characters", ACTIONABLE, {"/x": page("x" * 99)}),
        case("100 characters", ABSENT, {"/x": page("x" * 100)}),
        case("no text", ACTIONABLE, {"/x": page("")}),
        case("noindex", HANDLED, {"/x": page("Soon", NOINDEX)}),
        case("accepted", HANDLED, {"/x": page("Soon")}, accept=[["/*", "thin_content", "ok"]]),
        case("accepted by whole URL", HANDLED, {"/x": page("Soon")}, accept=[[f"{ORIGIN}/x", "*", "ok"]]),
        case("another path is accepted", ACTIONABLE, {"/x": page("Soon")}, accept=[["/", "*", "ok"]]),
    ],
    "near_duplicate": [
        case("70 of 100 shingles", ACTIONABLE, {"/x": page(words(0, 103)), "/y": page(words(0, 73))}),
        case("69 of 100 shingles", ABSENT, {"/x": page(words(0, 103)), "/y": page(words(0, 72))}),
        case("a higher threshold", ABSENT, {"/x": page(words(0, 103)), "/y": page(words(0, 73))}, threshold="0.71"),
        case("only exact copies", ABSENT, {"/x": page(A), "/y": page(A)}),
        case("the other names it", HANDLED, {"/x": page(A), "/y": page(NEARLY_A, canonical("/x"))}),
    ],
    "shared_content": [
        case("70% elsewhere", ACTIONABLE, {"/x": page(words(0, 103)), "/y": page(words(30, 300))}),
        case("69% elsewhere", ABSENT, {"/x": page(words(0, 103)), "/y": page(words(31, 300))}),
        case("in a near cluster", ABSENT, {"/x": page(A), "/y": page(NEARLY_A)}),
        case("thin", ABSENT, {"/x": page(words(0, 9)), "/y": page(words(0, 300))}),
    ],
    "duplicate_title": [
        case("another text", ACTIONABLE, {"/x": titled("Tea", page(A)), "/y": titled("TEA", page(B))}),
        case("another title", ABSENT, {"/x": titled("Tea", page(A)), "/y": titled("Teas", page(B))}),
        case("the same text", ABSENT, {"/x": page(A), "/y": page(A)}),
        case("the other is noindex", ABSENT, {"/x": page(A), "/y": page(B, NOINDEX)}),
        case("no title", ABSENT, {"/x": titled("", page(A)), "/y": titled("", page(B))}),
    ],
    "duplicate_description": [
        case("another text", ACTIONABLE, {"/x": page(A, described("Tea")), "/y": page(B, described("Tea"))}),
        case("another description", ABSENT, {"/x": page(A, described("Tea")), "/y": page(B, described("Pots"))}),
        case("none", ABSENT, {"/x": page(A), "/y": page(B)}),
    ],
    "soft_404": [
        case("the probe's text", ACTIONABLE, {"/x": page(A)}, probes=MISSING),
        case("another text", ABSENT, {"/x": page(B)}, probes=MISSING),
        case("another kind of probe", ABSENT, {"/x": page(A)}, probes={"/X": ("letter_case", "/x", page(A))}),
        case("the home page", ABSENT, {"/": page(A)}, "/", probes=MISSING),
        case("its index file", ABSENT, {"/index.html": page(A)}, "/index.html", probes=MISSING),
        case("where the home page leads", ABSENT, {"/": redirect("/x"), "/x": page(A)}, probes=MISSING),
        case("another site's", ABSENT, {"https://b.test/x": page(A)}, "https://b.test/x", probes=MISSING),
    ],
    "canonical_conflict": [
        declaring("two targets", ACTIONABLE, canonical("/t") + canonical("/x")),
        declaring("one target twice", ABSENT, canonical("/t") * 2),
        declaring("the other is ignored", ABSENT, canonical("/t") + "<img>" + canonical("/x")),
    ],
    "canonical_invalid": [
        declaring("empty", ACTIONABLE, link_to("")),
        declaring("not http", ACTIONABLE, link_to("ftp://shop.test/t")),
        declaring("relative", ABSENT, link_to("t")),
    ],
    "canonical_ignored": [
        declaring("after the head has ended", ACTIONABLE, "<img>" + canonical("/t")),
        declaring("with hreflang", ACTIONABLE, canonical("/t").replace("<link", "<link hreflang=en")),
        declaring("in the head", ABSENT, canonical("/t") + "<img>"),
    ],
    "canonical_missing": [
        declaring("an exact copy", ACTIONABLE, ""),
        declaring("it names itself", ABSENT, canonical("/x")),
        case("a near copy", ACTIONABLE, {"/x": page(A), "/y": page(NEARLY_A)}),
        case("noindex", ABSENT, {"/x": page(A, NOINDEX), "/y": page(A), "/z": page(A)}),
        case("resolved", ABSENT, {"/x": page(A), "/y": page(A, NOINDEX)}),
        case("unique", ABSENT, {"/x": page(A)}),
        case("thin", HANDLED, dict.fromkeys(["/x", "/y"], page("Soon"))),
    ],
    "canonical_relative": [
        declaring("a path", ACTIONABLE, link_to("/t")),
        declaring("no scheme", ACTIONABLE, link_to("//shop.test/t")),
        declaring("in capitals", ABSENT, link_to("HTTPS://shop.test/t")),
        declaring("http", ABSENT, link_to("http://shop.test/t")),
    ],
    "canonical_fragment": [
        declaring("a fragment", ACTIONABLE, canonical("/t#top")),
        declaring("an escaped sign", ABSENT, canonical("/t%23top")),
    ],
    "canonical_multiple": [
        declaring("twice", ACTIONABLE, canonical("/t") * 2),
        declaring("once", ABSENT, canonical("/t")),
        declaring("a conflict", ABSENT, canonical("/t") + canonical("/x")),
    ],
    "canonical_to_redirect": [
        with_target("a redirect", ACTIONABLE, redirect("/u")),
        with_target("a page", ABSENT, page(A)),
    ],
    "canonical_to_error": [
        with_target("404", ACTIONABLE, Reply(status=404)),
        with_target("no answer", ACTIONABLE, UNANSWERED),
        with_target("behind a redirect", ACTIONABLE, redirect("/u"), **{"/u": Reply(status=500)}),
        with_target("a file", ABSENT, PDF),
        case("not fetched", ABSENT, {"/x": TO_T}),
    ],
    "canonical_to_noindex": [
        with_target("noindex", ACTIONABLE, page(A, NOINDEX)),
        with_target("indexable", ABSENT, page(A)),
        declaring("itself", ABSENT, canonical("/x") + NOINDEX),
    ],
    "canonical_to_blocked": [
        with_target("blocked", ACTIONABLE, BLOCKED),
        with_target("no answer", ABSENT, UNANSWERED),
    ],
    "canonical_chain": [
        with_target("it names another", ACTIONABLE, page(A, canonical("/u"))),
        with_target("it names itself", ABSENT, TO_T),
    ],
    "canonical_loop": [
        with_target("it names the page", ACTIONABLE, page(A, canonical("/x"))),
        with_target("a circle further on", ACTIONABLE, page(A, canonical("/u")), **{"/u": TO_T}),
        with_target("a chain that ends", ABSENT, page(A, canonical("/u")), **{"/u": page(A, canonical("/u"))}),
        declaring("itself", ABSENT, canonical("/x")),
    ],
    "canonical_mismatch": [
        case("half is held", ABSENT, {"/x": page(words(0, 103), canonical("/t")), "/t": page(words(50, 999))}),
        case("49% is held", ACTIONABLE, {"/x": page(words(0, 103), canonical("/t")), "/t": page(words(51, 103))}),
        with_target("the same text", ABSENT, page(A)),
        with_target("no text", ACTIONABLE, page("")),
        with_target("a file", ACTIONABLE, PDF),
        with_target("an error", ABSENT, Reply(status=404)),
        *(with_query(query, HANDLED) for query in ("sort=up", "per_page=50", "utm_source=mail")),
        *(with_query(query, ACTIONABLE) for query in ("page=2", "list[page]=2", "offset=20", "id=5", "cat_id=5")),
        with_query("sort=up&page=2", ACTIONABLE),
        with_query("page=2&sort=up", HANDLED, "/x?page=2"),
        with_query("sort=up", ACTIONABLE, "/x?sort=down"),
        with_query("sort=up", ACTIONABLE, "/other"),
    ],
    "canonical_insecure": [
        declaring("https names http", ACTIONABLE, link_to("http://shop.test/x")),
        declaring("https names https", ABSENT, canonical("/x")),
        case("http names http", ABSENT, {"http://shop.test/x": page(A, link_to("/x"))}, "http://shop.test/x"),
    ],
    "canonical_external": [
        declaring("another site", ACTIONABLE, link_to("https://elsewhere.test/x")),
        declaring("the www. form", ABSENT, link_to("https://www.shop.test/x")),
    ],
    "canonical_unlinked": [
        with_target("no link", ACTIONABLE, page(A)),
        with_target("only its own link", ACTIONABLE, linking("/t", seed="a")),
        with_target("a link", ABSENT, page(A), **{"/": linking("/t")}),
        with_target("no page", ABSENT, PDF),
        declaring("itself", ABSENT, canonical("/x")),
        case("a list of URLs", ABSENT, {"/x": TO_T, "/t": page(A)}, start=""),
    ],
    "sitemap_not_canonical": [
        case("a redirect", ACTIONABLE, {"/x": redirect("/t"), "/t": page(A)}, sitemap=["/x"]),
        case("noindex", ACTIONABLE, {"/x": page(A, NOINDEX)}, sitemap=["/x"]),
        case("canonicalised", ACTIONABLE, {"/x": TO_T}, sitemap=["/x"]),
        case("self-referencing", ABSENT, {"/x": page(A, canonical("/x"))}, sitemap=["/x"]),
        case("not listed", ABSENT, {"/x": page(A, NOINDEX), "/t": page(B)}, sitemap=["/t"]),
    ],
    "linked_not_canonical": [
        with_target("a link", ACTIONABLE, page(A), **{"/": linking("/x")}),
        with_target("no link", ABSENT, page(A), **{"/": linking("/t")}),
        case("self-referencing", ABSENT, {"/x": page(A, canonical("/x")), "/": linking("/x")}),
    ],
}

HTTP_X, WWW_X = "http://shop.test/x", "https://www.shop.test/x"
STAGED = page(A, link_to("https://staging.test/x"))
SITE_CASES = {
    "site_mirror": [
        case("http too", ACTIONABLE, {"/x": page(A), HTTP_X: page(A)}),
        case("a probe of www.", ACTIONABLE, {"/x": page(A)}, probes={WWW_X: ("www", "/x", page(A))}),
        case("it names the first", ABSENT, {"/x": page(A), HTTP_X: page(A, canonical("/x"))}),
        case("relative canonicals", ACTIONABLE, dict.fromkeys(["/x", HTTP_X], page(A, link_to("/x")))),
        case("it is noindex", HANDLED, {"/x": page(A), HTTP_X: page(A, NOINDEX)}),
        case("another text", ABSENT, {"/x": page(A), HTTP_X: page(B)}),
        case("another path", ABSENT, {"/y": page(A), HTTP_X: page(A)}),
    ],
    "canonical_foreign_host": [
        case("two of three", ACTIONABLE, {"/x": STAGED, "/y": STAGED, "/z": page(B)}),
        case("one of two", ABSENT, {"/x": STAGED, "/z": page(B)}),
        case("an audited host", ABSENT, {"/x": STAGED}, sites=[ORIGIN, "https://staging.test"]),
    ],
}


def table(cases):
    return [pytest.param(code, *rest, id=f"{code}: {name}") for code in cases for name, *rest in cases[code]]


@pytest.mark.parametrize(("code", "state", "site", "path", "how"), table(CASES))
def test_a_finding_on_a_url(code, state, site, path, how):
    assert judged(site, **how).state(path, code) == state


@pytest.mark.parametrize(("code", "state", "site", "path", "how"), table(SITE_CASES))
def test_a_finding_on_a_site(code, state, site, path, how):
    found = [finding["actionable"] for finding in judged(site, **how).site_findings if finding["code"] == code]
    assert found == {ACTIONABLE: [True], HANDLED: [False], ABSENT: []}[state]


@pytest.mark.parametrize("code", RULES)
def test_every_rule_has_cases_on_both_sides(code):
    assert {state for _, state, *_ in (CASES | SITE_CASES)[code]} >= {ACTIONABLE, ABSENT}
