import json

from dupcrawl.settings import ITEM_PIPELINES
from tests.support.audits import Audit, audit_of, audited, crawl, dupcrawl
from tests.support.sites import article, document, links, page, prose


def with_pipeline(name, place):
    return ["-s", f"ITEM_PIPELINES={json.dumps(ITEM_PIPELINES | {f'tests.support.plugins.{name}': place})}"]


def test_a_replaced_normalizer_and_an_added_field_reach_the_rows_also_when_pages_are_read_again(out):
    template = f"<div class=x1><p>{prose('welcome', 20)}</p></div>"
    site = {
        f"/{n}": document(f"{template}<div class=x2>{article(chr(97 + n))}<p>Item {n}7</p></div>") for n in range(12)
    }
    site |= {"/drop": page(article("drop"), around=links("/behind")), "/behind": page(article("behind"))}
    flags = [*with_pipeline("CountHeadings", 50), "-s", "DUPCRAWL_NORMALIZER=tests.support.plugins.without_digits"]
    audit = audit_of(site, out, flags=flags, unlinked=["/behind"])
    text = audit.rows["/3"]["extracted_content_text"]
    assert text.startswith("notes on d")
    assert text.endswith("item")
    assert audit.rows["/3"]["headings"] == 1
    assert "/behind" in audit.rows
    assert "/drop" not in audit.rows
    assert audit.warns("dropped")
    assert dupcrawl("analyze", out, "--shingle-size", "3").returncode == 0
    again = Audit(out, audit.origin).rows["/3"]
    assert (again["extracted_content_text"], again["headings"]) == (text, 1)


def test_an_exception_in_a_pipeline_fails_the_job_and_loses_nothing(out, any_db):
    site = {f"/{n}": page(article(n)) for n in range(30)}
    with audited(site, out, flags=with_pipeline("Faulty", 250), db=any_db, expect=1) as audit:
        assert audit.last_line == (f"The pipeline Faulty failed on {audit.origin}/13 with ZeroDivisionError: unlucky.")
        assert audit.summary["status"] == "failed"
        resumed = crawl(out, resume=1, db=any_db)
    assert (resumed.summary["status"], len(resumed.rows)) == ("complete", 31)
