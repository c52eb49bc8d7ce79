import json

from dupcrawl.settings import ITEM_PIPELINES
from tests.support.audits import Audit, audit_of, audited, crawl, dupcrawl
from tests.support.sites import article, document, links, page, prose

NORMALIZER = "tests.support.plugins.without_digits"


class SetsLanguage:
    def process_item(self, item):
        return item | {"language": "mine", "dialect": "mine"}


def with_pipeline(name, place):
    return ["-s", f"ITEM_PIPELINES={json.dumps(ITEM_PIPELINES | {f'tests.support.plugins.{name}': place})}"]


def test_a_replaced_normalizer_and_an_added_field_reach_the_rows_also_when_pages_are_read_again(out):
    template = f"<div class=x1><p>{prose('welcome', 20)}</p></div>"
    site = {
        f"/{n}": document(f"{template}<div class=x2>{article(chr(97 + n))}<p>Item {n}7</p></div>") for n in range(12)
    }
    site |= {"/drop": page(article("drop"), around=links("/behind")), "/behind": page(article("behind"))}
    flags = [*with_pipeline("CountHeadings", 50), "-s", f"DUPCRAWL_NORMALIZER={NORMALIZER}"]
    audit = audit_of(site, out, flags=flags, unlinked=["/behind"])
    text = audit.rows["/3"]["extracted_content_text"]
    assert text.startswith("notes on d")
    assert text.endswith("item")
    assert audit.rows["/3"]["headings"] == 1
    assert "/behind" in audit.rows
    assert "/drop" not in audit.rows
    assert audit.warns("dropped")
    assert dupcrawl("analyze", out, "--shingle-size", "3", "--normalizer", NORMALIZER).returncode == 0
    again = Audit(out, audit.origin).rows["/3"]
    assert (again["extracted_content_text"], again["headings"]) == (text, 1)


def test_an_exception_in_a_pipeline_fails_the_job_and_loses_nothing(out, any_db):
    site = {f"/{n}": page(article(n)) for n in range(30)}
    with audited(site, out, flags=with_pipeline("Faulty", 250), db=any_db, expect=1) as audit:
        assert audit.last_line == (f"The pipeline Faulty failed on {audit.origin}/13 with ZeroDivisionError: unlucky.")
        assert audit.summary["status"] == "failed"
        resumed = crawl(out, resume=1, db=any_db)
    assert (resumed.summary["status"], len(resumed.rows)) == ("complete", 31)


def test_none_turns_a_pipeline_off_and_no_field_replaces_one_of_the_rows(out):
    pipelines = {"dupcrawl.pipelines.NormalizePipeline": None, f"{__name__}.SetsLanguage": 500}
    audit = audit_of({"/a": page(article("a"))}, out, flags=["-s", f"ITEM_PIPELINES={json.dumps(pipelines)}"])
    row = audit.rows["/a"]
    assert not row["extracted_content_text"].islower()
    assert (row["language"] == "mine", row["dialect"]) == (False, "mine")
    assert audit.warns("field language was left out")
    assert not audit.warns("changes the text")


def test_a_stage_that_the_store_needs_cannot_be_turned_off(out):
    flags = ["-s", 'ITEM_PIPELINES={"dupcrawl.pipelines.MinHashPipeline": null}']
    assert "ITEM_PIPELINES turns a stage off" in audit_of({}, out, flags=flags, expect=2).last_line
