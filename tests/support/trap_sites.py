"""What the sites with crawler traps are made of."""

import re
from urllib.parse import parse_qsl

from tests.support.sites import prose

STOCK = [prose(("stock", n), 1) for n in range(40)]


def query(path):
    return dict(parse_qsl(path.partition("?")[2]))


def number(path):
    return int(re.findall(r"-?\d+", path)[-1])
