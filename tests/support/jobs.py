"""A job that joins its audit and crawls nothing."""

from dupcrawl.run.job import Job
from dupcrawl.store.frontier import unfetched
from dupcrawl.store.traffic import load_traffic

START = "https://a.test/"


def joined(**given):
    """The figures and the queue that a job finds once it has joined its audit."""
    job = Job()
    job.open({"start": START, **given}, None)
    store = job.frontier.pages
    found = load_traffic(store), {queued.url for queued, _, _ in unfetched(store)}
    store.database.close()
    job.release_folder()
    return found
