"""Each rule, on both sides of its boundary. A case is a site and the state of the finding on its page /x."""

import pytest

from dupcrawl.rules.judging import RULES
from tests.support.offline import BLOCKED, ORIGIN, UNANSWERED, judged
from tests.support.pages import (
    NEARLY_A,
    A,
    B,
    C,
    alternates,
    described,
    in_language,
    link_to,
    linking,
    listing_of,
    posts,
    script_redirect,
    titled,
    words,
)
from tests.support.sites import NOINDEX, Reply, article, canonical, links, page, redirect

ACTIONABLE, HANDLED, ABSENT = "actionable", "handled", "absent"
PDF = Reply(b"%PDF-1.4", type="application/pdf")
TO_T = page(A, canonical("/t"))
EN_DE = alternates(en="/x", de="/y")
EN_GB = alternates(en_US="/x", en_GB="/y")
BORROWING = {"/x": page(words(0, 103)), "/y": page(words(0, 300))}
MISSING = {"/nowhere": ("missing_page", "/", page(A))}
REDIRECTED_TARGET = {"/x": TO_T, "/t": redirect("/u"), "/u": page(A)}
CHALLENGE = Reply(page(B), 403, headers={"cf-mitigated": "challenge"})
PASSWORD = "<form><input name=user><input type=password></form>"
FIVE = [f"/post{n}" for n in range(5)]


def case(name, state, site, path="/x", **how):
    return name, state, site, path, how


def declaring(name, state, head):
    return case(name, state, {"/x": page(A, head), "/t": page(A)})


def with_target(name, state, target, **more):
    return case(name, state, {"/x": TO_T, "/t": target, **more})


def with_query(query, state, target="/x"):
    site = {f"/x?{query}": page(A, canonical(target)), target: page(B)}
    return case(f"?{query} names {target}", state, site, f"/x?{query}")


def two_lists(name, state, first, other_first):
    site = {"/x/": first, "/y": other_first, "/x/page/2/": page(A), "/y?page=3": page(NEARLY_A)}
    return case(name, state, site, "/x/page/2/")


def naming_home(count, path="/p{}", head="", others=0):
    naming = {path.format(n): page(article(n), canonical("/") + head) for n in range(count)}
    return {"/": page(A), **naming, **posts(*(f"/other{n}" for n in range(others)))}


def sorted_list(name, state, **how):
    site = {**posts(*FIVE), "/x": listing_of(*FIVE), "/x?sort=up": listing_of(*FIVE[::-1], **how)}
    return case(name, state, site, "/x?sort=up")


def versioned(name, state, head, other=None, **how):
    return case(name, state, {"/x": page(A, head), "/y": other or page(B, head)}, **how)


def with_codes(name, state, **paths):
    return versioned(name, state, alternates(**paths), page(A, alternates(**paths)), prefer="/y")


def in_languages(name, state, sorted_view, target):
    return case(name, state, {"/t?sort=a": sorted_view, "/t": target}, "/t?sort=a")


def linked(path, state, source, target="/t"):
    site = {path: page(A, canonical(target)), target: page(A)} | {
        source: linking(path, seed="a" if source == target else "hub")
    }
    return case(f"{path} from {source} instead of {target}", state, site, path)


def echo(path):
    return page(f"<h1>Not here</h1><p>We looked for {path} in vain.</p>")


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
        case(
            "a star of hreflang",
            HANDLED,
            {
                "/x": page(A, EN_DE + alternates(fr="/z")),
                "/y": page(A, EN_DE),
                "/z": page(A, alternates(en="/x", fr="/z")),
            },
        ),
        case("relative hreflang", ACTIONABLE, dict.fromkeys(["/x", "/y"], page(A, EN_DE.replace("{{origin}}", "")))),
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
        case(
            "a target that is closed only to the audit",
            ABSENT,
            {"/x": TO_T, "/y": TO_T, "/t": BLOCKED},
            robots_txt="Disallow: /other",
        ),
    ],
    "thin_content": [
        case("99 characters", ACTIONABLE, {"/x": page("x" * 99)}),
        case("100 characters", ABSENT, {"/x": page("x" * 100)}),
        case("no text", ACTIONABLE, {"/x": page("")}),
        case("noindex", HANDLED, {"/x": page("Soon", NOINDEX)}),
        case("canonicalised", HANDLED, {"/x": page("Soon", canonical("/t")), "/t": page("Soon")}),
        case("a scripted redirect", HANDLED, {"/x": script_redirect("/t"), "/t": page(A)}),
        case(
            "a script for a button", ACTIONABLE, {"/x": page("Go<script>go.onclick = () => location = '/t'</script>")}
        ),
        case("accepted", HANDLED, {"/x": page("Soon")}, accept=[["/*", "thin_content", "ok"]]),
        case("accepted by whole URL", HANDLED, {"/x": page("Soon")}, accept=[[f"{ORIGIN}/x", "*", "ok"]]),
        case("another path is accepted", ACTIONABLE, {"/x": page("Soon")}, accept=[["/", "*", "ok"]]),
        case("it names itself", ACTIONABLE, {"/x": page("Soon", canonical("/x"))}),
    ],
    "near_duplicate": [
        case("70 of 100 shingles", ACTIONABLE, {"/x": page(words(0, 103)), "/y": page(words(0, 73))}),
        case("69 of 100 shingles", ABSENT, {"/x": page(words(0, 103)), "/y": page(words(0, 72))}),
        case("a higher threshold", ABSENT, {"/x": page(words(0, 103)), "/y": page(words(0, 73))}, threshold="0.71"),
        case("only exact copies", ABSENT, {"/x": page(A), "/y": page(A)}),
        case("the other names it", HANDLED, {"/x": page(A), "/y": page(NEARLY_A, canonical("/x"))}),
        case("noindex among rivals", HANDLED, {"/x": page(A, NOINDEX), "/y": page(A), "/z": page(NEARLY_A)}),
        case("canonicalised among rivals", HANDLED, {"/x": TO_T, "/t": page(A), "/z": page(NEARLY_A)}),
        case("its rival is its exact copy", HANDLED, {"/x": page(A), "/y": page(A), "/z": page(NEARLY_A, NOINDEX)}),
        case("alternates", HANDLED, {"/x": page(A, EN_DE), "/y": page(NEARLY_A, EN_DE)}),
        case("alternates and a third", ACTIONABLE, {"/x": page(A, EN_DE), "/y": page(A, EN_DE), "/z": page(NEARLY_A)}),
        case("a list prints it", HANDLED, posts("/x") | {"/tag": listing_of("/x")}),
        case(
            "an alternate, and a list that prints it",
            HANDLED,
            {
                "/x": page(article("/x", 30), EN_DE),
                "/y": page(f"{article('/x', 30)} Mehr.", EN_DE),
                "/tag": listing_of("/x"),
            },
        ),
        case("it prints a post", ACTIONABLE, posts("/post") | {"/x": listing_of("/post")}),
        case(
            "a list prints its twin",
            ACTIONABLE,
            posts("/x") | {"/y": page(f"{article('/x', 30)} More."), "/tag": listing_of("/x")},
        ),
        two_lists("later pages of different lists", HANDLED, page(B), page(C)),
        two_lists("later pages of duplicate lists", ACTIONABLE, page(B), page(B)),
        two_lists("first pages that were not fetched", HANDLED, BLOCKED, BLOCKED),
        case(
            "a later page and another list's first",
            HANDLED,
            posts("/p", "/q")
            | {"/x": page(B), "/x?page=2": listing_of("/p", "/q"), "/tag": listing_of("/p", "/q", heading="Tag")},
            "/x?page=2",
        ),
        case(
            "two pages of one list",
            ACTIONABLE,
            {"/x": page(B), "/x?page=2": page(A), "/x?page=3": page(NEARLY_A)},
            "/x?page=2",
        ),
    ],
    "shared_content": [
        case("70% elsewhere", ACTIONABLE, {"/x": page(words(0, 103)), "/y": page(words(30, 300))}),
        case("69% elsewhere", ABSENT, {"/x": page(words(0, 103)), "/y": page(words(31, 300))}),
        case("in a near cluster", ABSENT, {"/x": page(A), "/y": page(NEARLY_A)}),
        case("only its own twin has it", ABSENT, {"/x": page(A), "/y": page(NEARLY_A, canonical("/x"))}),
        case("beside a handled twin", ACTIONABLE, BORROWING | {"/z": page(words(0, 104), NOINDEX)}),
        case("beside an open cluster", ABSENT, BORROWING | {"/z": page(words(0, 103))}),
        case("noindex", HANDLED, BORROWING | {"/x": page(words(0, 103), NOINDEX)}),
        case("the source is noindex", ABSENT, BORROWING | {"/y": page(words(0, 300), NOINDEX)}),
        case("the source is a listing", ABSENT, posts("/x", "/y", "/z") | {"/tag": listing_of("/x", "/y", "/z")}),
        case("a listing", HANDLED, posts("/y", "/z") | {"/x": listing_of("/y", "/z")}),
        case("one of a listing's items was not fetched", HANDLED, posts(*FIVE[1:]) | {"/x": listing_of(*FIVE)}),
        case("thin", ABSENT, {"/x": page(words(0, 9)), "/y": page(words(0, 300))}),
    ],
    "duplicate_title": [
        case("another text", ACTIONABLE, {"/x": titled("Tea", page(A)), "/y": titled("TEA", page(B))}),
        case("another title", ABSENT, {"/x": titled("Tea", page(A)), "/y": titled("Teas", page(B))}),
        case("the same text", ABSENT, {"/x": page(A), "/y": page(A)}),
        case("the other is noindex", ABSENT, {"/x": page(A), "/y": page(B, NOINDEX)}),
        case("the other is canonicalised", ABSENT, {"/x": page(A), "/y": page(B, link_to("https://b.test/"))}),
        versioned("alternates", ABSENT, EN_DE),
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
        case(
            "it echoes its URL",
            ACTIONABLE,
            {"/x-1": echo("/x-1")},
            "/x-1",
            probes={"/nowhere": ("missing_page", "/", echo("/nowhere"))},
        ),
        case(
            "it says more",
            ABSENT,
            {"/x": echo("/x and tea")},
            probes={"/nowhere": ("missing_page", "/", echo("/nowhere"))},
        ),
        case(
            "a section's own",
            ACTIONABLE,
            {"/a/x": page(A)},
            "/a/x",
            probes={"/a/nowhere": ("missing_page", "/a/", page(A))},
        ),
        case(
            "a section's start",
            ABSENT,
            {"/a/": page(A)},
            "/a/",
            probes={"/a/nowhere": ("missing_page", "/a/", page(A))},
        ),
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
        case(
            "accepted as a near copy, but an exact one too",
            ACTIONABLE,
            {"/x": page(A), "/y": page(A), "/z": page(NEARLY_A)},
            accept=[["/x", "near_duplicate", "ok"]],
        ),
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
        with_target("behind a redirect", ACTIONABLE, redirect("/u"), **{"/u": BLOCKED}),
        case("a closed redirect to an open page", ACTIONABLE, REDIRECTED_TARGET, robots_txt="Disallow: /t"),
        case("an open redirect to an open page", ABSENT, REDIRECTED_TARGET, robots_txt="Disallow: /other"),
        case("itself", ABSENT, {"/x": page(A, canonical("/x")), "/": page(B)}, robots_txt="Disallow: /x"),
    ],
    "canonical_chain": [
        with_target("it names another", ACTIONABLE, page(A, canonical("/u"))),
        with_target("it names itself", ABSENT, TO_T),
    ],
    "canonical_loop": [
        with_target("it names the page", ACTIONABLE, page(A, canonical("/x"))),
        with_target("a circle further on", ACTIONABLE, page(A, canonical("/u")), **{"/u": TO_T}),
        with_target("it redirects back", ABSENT, redirect("/x")),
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
        *(with_query(query, ACTIONABLE) for query in ("page=1", "currentPage=2", "lang=de", "tx[news]=5")),
        *(with_query(query, HANDLED) for query in ("page_size=9", "order=asc", "filter[size]=9", "sid=1")),
        case(
            "unknown on a listing",
            HANDLED,
            posts("/y", "/z") | {"/x?wood=oak": listing_of("/y", "/z", head=canonical("/x")), "/x": page(B)},
            "/x?wood=oak",
        ),
        case(
            "an item on a listing",
            ACTIONABLE,
            posts("/y", "/z") | {"/x?cat_id=1": listing_of("/y", "/z", head=canonical("/x")), "/x": page(B)},
            "/x?cat_id=1",
        ),
        case(
            "a pager that changes nothing",
            HANDLED,
            dict.fromkeys(["/t?sort=a", "/t?sort=a&page=1"], TO_T) | {"/t": page(B)},
            "/t?sort=a&page=1",
        ),
        case(
            "another language",
            ACTIONABLE,
            {"/t?sort=a": in_language("de", TO_T), "/t": in_language("en", page(B))},
            "/t?sort=a",
        ),
        case("a scripted redirect", ABSENT, {"/x": script_redirect("/t"), "/t": page(A)}),
        with_query("sort=up&page=2", ACTIONABLE),
        with_query("page=2&sort=up", HANDLED, "/x?page=2"),
        with_query("sort=up", ACTIONABLE, "/x?sort=down"),
        with_query("sort=up", ACTIONABLE, "/other"),
        in_languages("the same language", HANDLED, in_language("en", TO_T), in_language("en-GB", page(B))),
        in_languages("only one states its language", HANDLED, in_language("de", TO_T), page(B)),
        case("no text of its own", ABSENT, {"/x": page("", canonical("/t")), "/t": page(A)}),
    ],
    "canonical_tracking": [
        declaring("a campaign", ACTIONABLE, canonical("/x?utm_source=a")),
        declaring("another parameter", ABSENT, canonical("/x?view=a")),
        case("it chooses the text", ABSENT, {"/x": page(A, canonical("/t?src=a")), "/t?src=a": page(A), "/t": page(B)}),
    ],
    "indexable_filter": [
        sorted_list("without a canonical", ACTIONABLE),
        sorted_list("naming the list", ABSENT, head=canonical("/x")),
        sorted_list("noindex", ABSENT, head=NOINDEX),
        sorted_list("with its own heading", ABSENT, heading="Cheapest"),
        case("no list", ABSENT, {"/x": page(A), "/x?sort=up": page(B)}, "/x?sort=up"),
    ],
    "utility_page": [
        case("a password", ACTIONABLE, {"/x": page(PASSWORD)}),
        case("noindex", ABSENT, {"/x": page(PASSWORD, NOINDEX)}),
        case("a box on every page", ABSENT, {"/x": page("<h1>Soon</h1>", around=PASSWORD)}),
        case("a reminder", ACTIONABLE, {"/password": page("<form><input type=email></form>")}, "/password"),
        case("a newsletter", ABSENT, {"/x": page("<form><input type=email></form>")}),
        case("results", ACTIONABLE, {"/?s=a": titled("You searched for a", page(A))}, "/?s=a"),
        case("a page that ?q= names", ABSENT, {"/?q=node/5": page(A)}, "/?q=node/5"),
        case("an article on searching", ABSENT, {"/search": page(A)}, "/search"),
    ],
    "linked_redirect": [
        case("linked", ACTIONABLE, {"/": linking("/x"), "/x": redirect("/t"), "/t": page(A)}),
        case("unlinked", ABSENT, {"/x": redirect("/t"), "/t": page(A)}),
        case("to a sign-in", ABSENT, {"/": linking("/x"), "/x": redirect("/t"), "/t": page(PASSWORD)}),
        case("temporary", HANDLED, {"/": linking("/x"), "/x": redirect("/t", 302), "/t": page(A)}),
        case("a temporary slash", ACTIONABLE, {"/": linking("/x"), "/x": redirect("/x/", 302), "/x/": page(A)}),
        case("off the site", HANDLED, {"/": linking("/x"), "/x": redirect("https://partner.test/")}),
    ],
    "lost_page": [
        case("gone", ACTIONABLE, {"/": page(A), "/x": Reply(status=410)}, clicks={"/x": 1}),
        case("without clicks", ABSENT, {"/": page(A), "/x": Reply(status=410)}, clicks={"/": 1}),
        case("down", ABSENT, {"/": page(A), "/x": Reply(status=503)}, clicks={"/x": 1}),
        case("to the home page", ACTIONABLE, {"/": page(A), "/x": redirect("/")}, clicks={"/x": 1}),
        case(
            "a form of it", ABSENT, {"/": page(A), "/index.php": redirect("/")}, "/index.php", clicks={"/index.php": 1}
        ),
        case("moved", ABSENT, {"/t": page(A), "/x": redirect("/t")}, clicks={"/x": 1}),
    ],
    "canonical_overruled": [
        case("ten, and more", ACTIONABLE, {"/x": TO_T, "/t": page(A)}, clicks={"/x": 10, "/t": 9}),
        case("nine", ABSENT, {"/x": TO_T, "/t": page(A)}, clicks={"/x": 9}),
        case("no more", ABSENT, {"/x": TO_T, "/t": page(A)}, clicks={"/x": 10, "/t": 10}),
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
        case("gone", ACTIONABLE, {"/x": Reply(status=404), "/t": page(A)}, sitemap=["/x"]),
        case("blocked", ACTIONABLE, {"/x": BLOCKED, "/t": page(A)}, sitemap=["/x"]),
        case("a file", ABSENT, {"/x": PDF, "/t": page(A)}, sitemap=["/x"]),
        case("self-referencing", ABSENT, {"/x": page(A, canonical("/x"))}, sitemap=["/x"]),
        case("not listed", ABSENT, {"/x": page(A, NOINDEX), "/t": page(B)}, sitemap=["/t"]),
        case("forbidden", ACTIONABLE, {"/x": Reply(page(B), 403), "/t": page(A)}, sitemap=["/x"]),
        case("a bot challenge", ABSENT, {"/x": CHALLENGE, "/t": page(A)}, sitemap=["/x"]),
    ],
    "linked_not_canonical": [
        with_target("a link", ACTIONABLE, page(A), **{"/": linking("/x")}),
        with_target("no link", ABSENT, page(A), **{"/": linking("/t")}),
        case("self-referencing", ABSENT, {"/x": page(A, canonical("/x")), "/": linking("/x")}),
        with_target("only from a noindex page", HANDLED, page(A), **{"/": page(B, NOINDEX, links("/x"))}),
        with_target("only from its own canonical", HANDLED, linking("/x", seed="a")),
        with_target("a wrong canonical", ACTIONABLE, linking("/x")),
        linked("/t?ref=1", ACTIONABLE, "/t"),
        linked("/t?print=1", HANDLED, "/t"),
        linked("/t?print=1", ACTIONABLE, "/"),
        linked("/t?sort=up", HANDLED, "/"),
        linked("/1.0/t", HANDLED, "/"),
        linked("/x", HANDLED, "/", target="/a//t"),
    ],
    "hreflang_invalid": [
        versioned("mutual", ABSENT, EN_DE),
        *(
            versioned(code, ABSENT, alternates(**{code: "/x"}))
            for code in ("en_GB", "zh_Hant", "zh_Hans_CN", "x_default")
        ),
        *(
            versioned(code, ACTIONABLE, alternates(**{code: "/x"}))
            for code in ("en_UK", "eng", "qq", "zh_Abcd", "es_419")
        ),
        versioned("relative", ACTIONABLE, EN_DE.replace("{{origin}}", "")),
        versioned("one code for two URLs", ACTIONABLE, alternates(en="/x") + alternates(en="/y")),
        versioned("the target disagrees", ACTIONABLE, EN_DE, page(B, alternates(en="/y", de="/x"))),
        versioned("no return link", ACTIONABLE, EN_DE, page(B)),
        versioned("a noindex target", ACTIONABLE, EN_DE, page(B, EN_DE + NOINDEX)),
        versioned("a canonicalised target", ACTIONABLE, EN_DE, page(B, EN_DE + canonical("/z"))),
        versioned("a missing target", ACTIONABLE, EN_DE, Reply(status=404)),
        versioned("a blocked target", ACTIONABLE, EN_DE, BLOCKED),
        versioned("a target without an answer", ABSENT, EN_DE, UNANSWERED),
        versioned("a target that redirects", ACTIONABLE, EN_DE, redirect("/z")),
        versioned("an x-default that redirects", ABSENT, alternates(en="/x", x_default="/y"), redirect("/z")),
        versioned("an x-default without a return link", ABSENT, alternates(en="/x", x_default="/y"), page(B)),
        versioned("on a noindex page", ABSENT, EN_DE + NOINDEX, page(B)),
        case("a target that was not fetched", ABSENT, {"/x": page(A, EN_DE)}),
        versioned("a missing x-default", ACTIONABLE, alternates(en="/x", x_default="/y"), Reply(status=404)),
        case(
            "a return link through a redirect",
            ABSENT,
            {"/x": page(A, EN_DE), "/y": page(B, alternates(en="/old", de="/y")), "/old": redirect("/x")},
        ),
        case("a link into a circle", ACTIONABLE, {"/x": page(A, EN_DE), "/y": redirect("/y")}),
    ],
    "untranslated": [
        versioned("the copy", ACTIONABLE, EN_DE, page(A, EN_DE), prefer="/y"),
        versioned("the original", ABSENT, EN_DE, page(A, EN_DE)),
        versioned("translated", ABSENT, EN_DE, prefer="/y"),
        versioned("not resolved", ABSENT, EN_DE, page(A), prefer="/y"),
        versioned("another region", ABSENT, EN_GB, page(A, EN_GB), prefer="/y"),
        case("thin", ABSENT, dict.fromkeys(["/x", "/y"], page("Soon", EN_DE)), prefer="/y"),
        versioned("each names only itself", ABSENT, alternates(en="/x"), page(A, alternates(de="/y")), prefer="/y"),
        with_codes("the copy is the default too", ACTIONABLE, x_default="/x", en="/x", de="/y"),
        with_codes("the copy is only the default", ABSENT, x_default="/x", de="/y"),
        with_codes("the original is only the default", ABSENT, en="/x", x_default="/y"),
    ],
}

HTTP_X, WWW_X = "http://shop.test/x", "https://www.shop.test/x"
MIRRORED_Y = {"/y": page(B), "http://shop.test/y": page(B)}
STAGED = page(A, link_to("https://staging.test/x"))
SITE_CASES = {
    "site_mirror": [
        case("http too", ACTIONABLE, {"/x": page(A), HTTP_X: page(A)}),
        case("a probe of www.", ACTIONABLE, {"/x": page(A)}, probes={WWW_X: ("www", "/x", page(A))}),
        case("it names the first", ABSENT, {"/x": page(A), HTTP_X: page(A, canonical("/x"))}),
        case("relative canonicals", ACTIONABLE, dict.fromkeys(["/x", HTTP_X], page(A, link_to("/x")))),
        case("it is noindex", HANDLED, {"/x": page(A), HTTP_X: page(A, NOINDEX)}),
        case("one is closed", HANDLED, {"/x": page(A), HTTP_X: page(A)}, robots_txt="Disallow: /x"),
        case("another text", ABSENT, {"/x": page(A), HTTP_X: page(B)}),
        case("another path", ABSENT, {"/y": page(A), HTTP_X: page(A)}),
        case("one of two pairs is noindex", ACTIONABLE, MIRRORED_Y | {"/x": page(A), HTTP_X: page(A, NOINDEX)}),
        case("a probe of a page itself", ABSENT, {"/x": page(A)}, probes={"/x": ("letter_case", "/x", page(A))}),
    ],
    "canonical_collapse": [
        case("ten", ACTIONABLE, naming_home(10)),
        case("nine", ABSENT, naming_home(9)),
        case("eleven of twenty-one", ACTIONABLE, naming_home(11, others=9)),
        case("ten of twenty", ABSENT, naming_home(10, others=9)),
        case("noindex pages", ABSENT, naming_home(12, head=NOINDEX)),
        case("sort orders", ABSENT, naming_home(12, "/?sort={}")),
        case("one of ten is accepted", ABSENT, naming_home(10), accept=[["/p1", "canonical_mismatch", "ok"]]),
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


# The two kinds of group have files of their own.
@pytest.mark.parametrize("code", [code for code in RULES if code not in ("same_body", "rewritten_copy")])
def test_every_rule_has_cases_on_both_sides(code):
    assert {state for _, state, *_ in (CASES | SITE_CASES)[code]} >= {ACTIONABLE, ABSENT}
