"""The item that the spider emits for each URL. It is a dict, so a pipeline can add any field to it."""

from collections.abc import Mapping
from typing import Any

from dupcrawl.content.stages import FINGERPRINT, STAGE_FIELDS, TEXT
from dupcrawl.crawling.responses import Answer

AS_LEFT = "_as_left"  # the text as the last built-in pipeline left it, if the user has pipelines too
OWN_FIELDS = {"page_url", "outcome", "status", "title", "tree", "answer", AS_LEFT, *STAGE_FIELDS}


def answer_in(item: Any) -> Answer | None:
    """The answer that an item was made from, or None for an item of the user's own."""
    answer = item.get("answer") if isinstance(item, Mapping) else None
    return answer if isinstance(answer, Answer) else None


def page_item(answer: Answer) -> dict[str, Any]:
    """`tree` is None unless the outcome is `page` and the page was read; `answer` is for the store alone."""
    visit = answer.visit
    item: dict[str, Any] = {
        "page_url": visit.url,
        "outcome": visit.outcome.value,
        "status": visit.status,
        "title": visit.title,
        "tree": answer.tree,
        "answer": answer,
    }
    if answer.content:
        text = answer.content.text
        item |= {TEXT: text.text, FINGERPRINT: text.fingerprint} if text else {TEXT: "", FINGERPRINT: None}
    return item
