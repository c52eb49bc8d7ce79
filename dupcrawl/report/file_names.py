"""The files of a finished audit."""

PAGES = "pages.jsonl"
CLUSTERS = "clusters.jsonl"
GROUPS = "groups.jsonl"
SUMMARY = "summary.json"
REPORT = "report.html"
FIXES = "fixes.csv"
TASK_URLS = "task_urls.jsonl"
NGINX = "redirects.nginx.conf"
APACHE = "redirects.apache.conf"
# The summary comes last: once it is there, so is the rest.
FILES = (PAGES, CLUSTERS, GROUPS, FIXES, TASK_URLS, NGINX, APACHE, REPORT, SUMMARY)
