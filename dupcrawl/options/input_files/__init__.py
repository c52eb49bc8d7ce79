"""Files that users bring, as editors, spreadsheets and other crawlers save them."""

from dupcrawl.options.input_files.acceptances import Acceptance, read_acceptances
from dupcrawl.options.input_files.traffic_exports import TrafficExport, read_traffic
from dupcrawl.options.input_files.url_lists import UrlList, read_url_list

__all__ = ["Acceptance", "TrafficExport", "UrlList", "read_acceptances", "read_traffic", "read_url_list"]
