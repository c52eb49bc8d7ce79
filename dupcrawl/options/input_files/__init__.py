"""Files that users bring, as editors, spreadsheets and other crawlers save them."""

from dupcrawl.options.input_files.acceptances import Acceptance, read_acceptances
from dupcrawl.options.input_files.url_lists import UrlList, read_url_list

__all__ = ["Acceptance", "UrlList", "read_acceptances", "read_url_list"]
