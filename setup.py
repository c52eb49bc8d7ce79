"""What pyproject.toml leaves dynamic. `scrapyd-deploy` needs this file, and Scrapyd the `scrapy` entry point."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["dupcrawl*"]), "dupcrawl.sql"],
    package_dir={"dupcrawl": "dupcrawl", "dupcrawl.sql": "sql"},
    include_package_data=False,
    package_data={"dupcrawl.sql": ["*/*.sql"], "": ["py.typed", "assets/*", "schemas/*"]},
    entry_points={
        "console_scripts": ["dupcrawl = dupcrawl.__main__:main"],
        "scrapy": ["settings = dupcrawl.settings"],
    },
)
