"""Scrapy extensions: feeds of the finished rows, progress, and a quiet log."""
