"""The item that the spider emits for each URL. It is a dict, so a pipeline can add any field to it."""

from typing import Any

from dupcrawl.content.stages import STAGE_FIELDS
from dupcrawl.crawling.responses import Answer

OWN_FIELDS = {"page_url", "outcome", "status", "title", "tree", "answer", *STAGE_FIELDS}


def page_item(answer: Answer) -> dict[str, Any]:
    """`tree` is None unless the outcome is `page`; `answer` is for the store alone."""
    visit = answer.visit
    return {
        "page_url": visit.url,
        "outcome": visit.outcome.value,
        "status": visit.status,
        "title": visit.title,
        "tree": answer.tree,
        "answer": answer,
    }
