"""Crawler traps: parts of a site that make URLs without end. Their mark is that they bring nothing new.

- A page is *fresh* if it brings new text. `QueuedUrl.stale` counts the pages in a row before a URL that did not.
- A page is *useful* if it is fresh or links to a promising part of the site. Otherwise its request was *wasted*.
- A *piece* of a URL is one step of its path or one parameter. Pieces that look alike, as `page=2` and `page=3` do,
  make a *series*.
- A stale page is a *repeat* if it is plainly a near copy, empty, noindex, or a list of items already seen. Otherwise it
  is *doubtful*, and a cut that rests on such pages makes the audit partial.
- A *view* is an article's editor, history or old revision, which `views` cuts after a few noindex ones of its kind.

`detector` turns each fetched page into counts, and `verdicts` holds each queued URL against them. The counts are
stored, so that limits hold across workers and resumes; the `Memory` of what was seen belongs to one process.
"""
