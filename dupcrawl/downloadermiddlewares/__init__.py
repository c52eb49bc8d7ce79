"""Downloader middlewares: where a request may go, with what and when, and what may answer in the site's place."""
