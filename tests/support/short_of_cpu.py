"""`scrapy`, as on a machine with two cores whose crawl is short of CPU from its first page."""

import os
from pathlib import Path

from dupcrawl.content import normalization


def normalize(text):
    """Leaves a file for each process that reads a page."""
    Path(os.environ["READERS"], str(os.getpid())).touch()
    if "poison" in text:
        raise ValueError("poisoned")
    return normalization.normalize(text)


class NeedsTheTree:
    def process_item(self, item):
        if item["outcome"] == "page":
            item["headings"] = len(item["tree"].css("h1"))
        return item


if __name__ == "__main__":
    from scrapy.cmdline import execute

    from dupcrawl.crawling.parallel_reading import CpuWatch

    os.sched_getaffinity = lambda _: {0, 1}
    CpuWatch.note_page = lambda self, _: setattr(self, "is_short_of_cpu", True)
    execute()
