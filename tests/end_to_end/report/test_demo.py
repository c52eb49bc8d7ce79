def test_the_demo_has_one_fault_of_each_main_kind(demo):
    assert (demo.summary["status"], demo.summary["verdict"], demo.summary["warnings"]) == ("complete", "fail", [])
    assert [task["cause"] for task in demo.summary["tasks"][:3]] == ["parameter:ref", "similar_pages", "trailing_slash"]
    assert demo.cluster("/guides/water/")["resolution"] == "canonical"
    assert sorted(map(len, demo.groups("near"))) == [2, 8]
    assert demo.codes("/blog/perfect-cup/") == {"shared_content"}
    assert demo.codes("/gift-cards/") == {"thin_content"}
    assert "canonical_to_error" in demo.codes("/wholesale/")
    assert demo.last_line == f"Report: {(demo.out / 'report.html').resolve()}"
