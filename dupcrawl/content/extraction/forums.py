"""In a forum's thread, keep the messages and drop what frames each: the poster, the date, the buttons."""

from collections import defaultdict
from itertools import pairwise

from dupcrawl.content.extraction import names
from dupcrawl.content.extraction.boilerplate import states_fact
from dupcrawl.content.extraction.outline import Box, Outline
from dupcrawl.content.extraction.positions import step

_REASON = "the poster, date and controls of a message"
_FEWEST_POSTS = 3
_LARGEST_FRAME = 500


def drop_post_frames(page: Outline, scope: Box) -> None:
    profiles = [box for box in page.named if box.kinds & names.PROFILE and scope.holds(box)]
    if len(profiles) < _FEWEST_POSTS:
        return
    page.measure()
    profiles = [box for box in profiles if page.prose(box) < 200]
    if len(profiles) < _FEWEST_POSTS or sum(map(page.prose, profiles)) * 2 >= page.prose(scope):
        return
    for box in profiles:
        if not box.holds(page.heading):
            page.drop(box.start, box.end, _REASON)
    page.measure()
    messages = _messages(page, scope)
    before = {after: box for box, after in pairwise(messages)}
    following = dict(pairwise(messages))
    for message in messages:
        post = message
        for outer in message.lineage():
            is_shared = outer.holds(before.get(message)) or outer.holds(following.get(message))
            if is_shared or outer.holds(page.heading) or page.size(outer) - page.size(message) > _LARGEST_FRAME:
                break
            post = outer
        if not message.holds(page.heading) and not states_fact(page, post):
            page.drop(post.start, message.start, _REASON)
            page.drop(message.end, post.end, _REASON)


def _messages(page: Outline, scope: Box) -> list[Box]:
    """The innermost boxes of one class that hold most of the prose between them."""
    by_class: dict[str, list[Box]] = defaultdict(list)
    for box in page.boxes[scope.index + 1 : scope.after]:
        if box.tag in ("div", "td", "article", "section") and page.size(box) and "." in (name := step(box)):
            alike = by_class[name]
            if not alike or not alike[-1].holds(box):
                alike.append(box)
    enough = [
        boxes
        for boxes in by_class.values()
        if len(boxes) >= _FEWEST_POSTS and sum(map(page.prose, boxes)) >= 0.6 * page.prose(scope)
    ]
    return min(enough, key=lambda boxes: sum(map(page.size, boxes)), default=[])
