import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.end_to_end.report.browsing import go, url_address

LOOKS = {"wide": {}, "phone in the dark": {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}}


def serious_faults(tab):
    if tab.evaluate("typeof axe") == "undefined":
        tab.evaluate(Axe().axe_script)
    violations = tab.evaluate("async () => (await axe.run({resultTypes: ['violations']})).violations")
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("look", LOOKS)
def test_axe_finds_no_serious_fault_in_any_view(view, demo, partial, two_sites, look):
    tab = view(demo, **LOOKS[look])
    for address in (
        "#",
        f"#task={demo.summary['tasks'][0]['task_id']}",
        f"#group={demo.cluster('/delivery/bath/', 'near')['cluster_id']}",
        url_address(f"{demo.origin}/blog/perfect-cup/"),
        "#view=urls&class=exact",
        *(f"#view={name}" for name in ("groups", "findings", "coverage", "terms")),
    ):
        go(tab, address)
        assert serious_faults(tab) == [], address
    assert serious_faults(view(partial, **LOOKS[look])) == []
    assert serious_faults(view(two_sites, "#view=copies", **LOOKS[look])) == []
