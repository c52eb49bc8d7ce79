"""The plan: a fate for every URL, tried on the stored crawl, and only then grouped into tasks and put into words."""
