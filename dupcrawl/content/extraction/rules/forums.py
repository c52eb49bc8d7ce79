"""In a forum's thread, keep the messages and drop what frames each: the poster, the date, the buttons."""

from collections import defaultdict

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import Box, Outline
from dupcrawl.content.extraction.page.positions import step
from dupcrawl.content.extraction.rules.key_details import states_fact

_REASON = "the poster, date and controls of a message"
_FEWEST_POSTS = 3
_MESSAGES_SHARE = 0.6
# Sizes in characters.
_LONG_PROFILE = 200
_LARGEST_FRAME = 500


def drop_post_frames(page: Outline, scope: Box) -> None:
    """Drop the posters' profiles and all else around each message, if the page has enough profiles to be a thread."""
    profiles = [box for box in page.named if box.kinds & names.PROFILE and scope.holds(box)]
    if len(profiles) < _FEWEST_POSTS:
        return
    page.measure()
    profiles = [box for box in profiles if page.prose(box) < _LONG_PROFILE]
    are_the_content = sum(map(page.prose, profiles)) >= page.prose(scope) / 2
    if len(profiles) < _FEWEST_POSTS or are_the_content:
        return
    dropped = None
    for box in profiles:
        is_nested = dropped is not None and dropped.holds(box)
        if not is_nested and not box.holds(page.heading):
            page.drop(box.start, box.end, _REASON)
            dropped = box

    page.measure()
    messages = _messages(page, scope)
    for at, message in enumerate(messages):
        neighbours = messages[max(0, at - 1) : at] + messages[at + 1 : at + 2]
        post = _post_around(page, message, neighbours)
        if not message.holds(page.heading) and not states_fact(page, post):
            page.drop(post.start, message.start, _REASON)
            page.drop(message.end, post.end, _REASON)


def _post_around(page: Outline, message: Box, neighbours: list[Box]) -> Box:
    """The largest box that adds only a frame to the message: no other message, and not the main heading."""
    post = message
    for outer in message.lineage():
        if any(map(outer.holds, neighbours)) or outer.holds(page.heading):
            break
        if page.size(outer) - page.size(message) > _LARGEST_FRAME:
            break
        post = outer
    return post


def _messages(page: Outline, scope: Box) -> list[Box]:
    """The innermost boxes of one class that hold most of the prose between them."""
    by_class: dict[str, list[Box]] = defaultdict(list)
    for box in page.boxes[scope.index + 1 : scope.after]:
        if box.tag not in ("div", "td", "article", "section") or not page.size(box):
            continue
        name = step(box)
        if "." not in name:
            continue
        alike = by_class[name]
        if not alike or not alike[-1].holds(box):
            alike.append(box)
    least_prose = _MESSAGES_SHARE * page.prose(scope)
    repeated = [boxes for boxes in by_class.values() if len(boxes) >= _FEWEST_POSTS]
    candidates = [boxes for boxes in repeated if sum(map(page.prose, boxes)) >= least_prose]
    return min(candidates, key=lambda boxes: sum(map(page.size, boxes)), default=[])
