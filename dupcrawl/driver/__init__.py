"""What drives one audit inside Scrapy: its requests, its items, and how it ends."""
