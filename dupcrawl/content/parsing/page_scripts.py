"""What a page's scripts and the places for them give away, without running anything."""

import re

from dupcrawl.content.parsing.html import Tree

# Only at a script's start, or after a line or two that build the address. Deeper down it waits for an event.
_MOST_SCRIPT_LENGTH = 600
_LEAVES = re.compile(r"\blocation(?:\.href)?\s*=(?!=)|\blocation\.(?:replace|assign)\s*\(")
_WAITS_FOR_VISITOR = re.compile(r"click|submit|change|\bif\b", re.IGNORECASE)
MOUNT_POINTS = "#root,#app,#__next,#__nuxt,#___gatsby,#svelte,app-root,[ng-app],[data-reactroot]"
_PLACEHOLDERS = "div[id],section[id],[aria-busy=true],[role=progressbar],[class*=skeleton i],[class*=spinner i]"
_MOST_PLACES = 50
_PLEA = re.compile(
    r"\bloading(?:[^.…]{0,30}(?:\.\.\.|…)|[.!]?\s*$|\.)|please wait"
    r"|(?:enable|turn on|needs?|requires?) javascript|javascript (?:is (?:required|disabled|needed)|must be)",
    re.IGNORECASE | re.MULTILINE,
)


def redirects_by_script(tree: Tree) -> bool:
    """Whether a short inline script sends every visitor on to another address."""
    for script in tree.css("script:not([src])"):
        code = script.text(deep=False)
        if len(code) <= _MOST_SCRIPT_LENGTH and _LEAVES.search(code) and not _WAITS_FOR_VISITOR.search(code):
            return True
    return False


def awaits_script(tree: Tree) -> bool:
    """Whether the content asks the visitor to wait, or keeps an empty place for a script to fill."""
    main = tree.css_first("main,[role=main]")
    content = main or tree.body
    if content is None:
        return False
    places = content.css(f"{MOUNT_POINTS},{_PLACEHOLDERS}" if main else MOUNT_POINTS)[:_MOST_PLACES]
    if any(not place.text(strip=True) and not place.css_first("img,video,iframe,input") for place in places):
        return True
    # Most pages of any kind have a plea in <noscript>.
    shown = (node for node in content.traverse() if node.tag not in ("script", "style", "noscript"))
    return any(_PLEA.search(node.text(deep=False)) for node in shown)
