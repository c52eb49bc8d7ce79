"""The redirects as lookup tables for nginx and Apache, so that a request costs little however many there are.

Both look up the request as the client sent it: first as `/path?query`, without the tracking parameters at its end, and
then as `/path`, which stands for any query. What was not part of the key is passed on to the target.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from dupcrawl.migration.moves import Move, MoveKind
from dupcrawl.migration.pages import Page
from dupcrawl.urls import split

APACHE_MAP = "redirects.apache.txt"
_LONGEST_NGINX_WORD = 4_000
_LONGEST_APACHE_LINE = 1_000  # it reads 1,024 bytes of a line in a map, and a DBM file takes 1,008
# Fewer names than the audit knows: `ref` or `source` may choose the page.
_TRACKING = r"(?:(?:utm|mc|pk|mtm|hsa)_\w+|\w*clid|[gw]braid|_ga|_gl|srsltid)=[^&\s]*"
_REQUEST = (
    r"^(?:GET|HEAD) (?<dupcrawl_path>/[^?\s]*)\??(?<dupcrawl_query>\S*?)"
    rf"(?:(?:(?<=\?)|&)(?<dupcrawl_tracking>{_TRACKING}(?:&{_TRACKING})*))?"
)
_TRACKING_AT_THE_END = re.compile(rf"(?:^|&){_TRACKING}(?:&{_TRACKING})*$")
_END_OF_HOST = r"\.?(?::(?:80|443))?$"
_ESCAPE = re.compile("%[0-9A-F]{2}")
_BARE_IN_PATHS, _BARE_IN_QUERIES = "|^", "|^{}`\\"

_NGINX_HEADER = """\
# Redirects for a migration, written by dupcrawl. They answer GET and HEAD with 301.
# 1. Include this file in the http block, before any other map. If map_hash_bucket_size or map_hash_max_size is set
#    there already, keep only the larger value.
# 2. Add this line to each server block that answers for the old URLs:
#        if ($dupcrawl_redirect) { return 301 $dupcrawl_redirect; }
# To add a redirect, add a line such as "/old-page/" "https://example.org/new-page/"; to the last map.
"""
_APACHE_HEADER = f"""\
# Redirects for a migration, written by dupcrawl. They answer GET and HEAD with 301.
# 1. Copy {APACHE_MAP} to the ServerRoot, such as /etc/apache2, or give its whole path below.
# 2. Include this file in each virtual host that answers for the old URLs, before other rewrite rules.
#    RewriteMap does not work in .htaccess.
# A txt map is searched line by line. With more than a few thousand lines, index it, again after each change:
#        httxt2dbm -i {APACHE_MAP} -o redirects.apache.dbm
#    and name "dbm:redirects.apache.dbm" below.
"""


class RedirectTable(NamedTuple):
    hosts: list[str]  # whose keys begin with their name; any other host, such as a staging server, gets the rest
    targets: dict[str, str]  # by key
    left_alone: set[str]  # the keys of pages that must not be redirected
    only_change_scheme: int  # how many moves have no rule for that reason


def redirect_table(moves: Collection[Move], new_pages: Iterable[Page]) -> RedirectTable:
    """A move that no server can take is marked for review."""
    ruled = {move: move.new.url for move in moves if move.new and move.kind != MoveKind.SAME and not move.doubt}
    staying = {page.url for page in new_pages if page.is_live}
    staying.update(move.old.url for move in moves if move not in ruled)
    hosts = _named_hosts([move.old.url for move in moves], [move.old.url for move in ruled], staying)
    left_alone = {_key(url, hosts) for url in staying}
    all_keys = left_alone.union(_key(move.old.url, hosts) for move in ruled)
    paths_with_queries = {key.partition("?")[0] for key in all_keys if not key.endswith("?")}
    targets: dict[str, str] = {}
    only_change_scheme = 0
    for move, target in ruled.items():
        key = _key(move.old.url, hosts)
        if key == _key(target, hosts):
            only_change_scheme += split(move.old.url).scheme != split(target).scheme
        elif key in left_alone:
            move.doubt = "A rule for it would also catch a URL that must stay."
        elif len(_nginx_word(f"{key} {target}")) > _LONGEST_NGINX_WORD // 2:
            move.doubt = "Its URLs are too long for a rule."
        else:
            path = key.partition("?")[0]
            if targets.setdefault(key if path in paths_with_queries else path, target) != target:
                move.doubt = "A rule for it would also catch an old URL that leads elsewhere."
    return RedirectTable(sorted(hosts), dict(sorted(targets.items())), left_alone, only_change_scheme)


def _named_hosts(old_urls: list[str], sources: list[str], staying: set[str]) -> set[str]:
    """The old hosts besides the main one, and new ones where a rule for that would catch a page."""
    counts = Counter(split(url).authority for url in old_urls)
    main = max(sorted(counts), key=counts.__getitem__)
    paths = {parts.path for parts in map(split, sources) if parts.authority == main}
    return {*counts, *(parts.authority for parts in map(split, staying) if parts.path in paths)} - {main}


def _key(url: str, hosts: Collection[str]) -> str:
    parts = split(url)
    return (
        f"{parts.authority if parts.authority in hosts else ''}{parts.path}?{_TRACKING_AT_THE_END.sub('', parts.query)}"
    )


def _spellings(key: str) -> list[str]:
    """As the audit spells it, as browsers do, and each with its escapes in lower case."""
    if "%" not in key and "'" not in key:
        return [key]
    path, mark, query = key.partition("?")
    paths = (path, _with_bare(path, _BARE_IN_PATHS))
    queries = (query, _with_bare(query, _BARE_IN_QUERIES), _with_bare(query, _BARE_IN_QUERIES).replace("'", "%27"))
    spelled = [path + mark + query for path in paths for query in queries]
    return list(dict.fromkeys([*spelled, *(_ESCAPE.sub(lambda found: found[0].lower(), key) for key in spelled)]))


def _with_bare(text: str, characters: str) -> str:
    for character in characters:
        text = text.replace(f"%{ord(character):02X}", character)
    return text


def _entries(table: RedirectTable) -> Iterator[tuple[str, str]]:
    return ((spelling, target) for key, target in table.targets.items() for spelling in _spellings(key))


def nginx_rules(table: RedirectTable) -> str:
    by_query: list[str] = []
    by_path: list[str] = []
    for key, value in _nginx_entries(table):
        (by_query if "?" in key else by_path).append(f'    "{_quoted(key)}" "{_nginx_word(value)}";\n')
    hosts = "".join(f' "//{host}" "{host}";' for host in table.hosts)
    return rf"""{_NGINX_HEADER}
map_hash_bucket_size 8192;
map_hash_max_size {max(2048, 4 * max(len(by_query), len(by_path)))};
# The only way to write a dollar sign in a value.
geo $dupcrawl_dollar {{ default "$"; }}
map $http_host $dupcrawl_authority {{ default $host; "~^(.+?){_END_OF_HOST}" $1; }}
map "//$dupcrawl_authority" $dupcrawl_host {{ default "";{hosts} }}
map "$request_method $request_uri" $dupcrawl_page {{
    "~{_REQUEST}$" "$dupcrawl_host$dupcrawl_path";
}}
# A map ignores case. Where that would catch another page, the value lists each exact key before its target.
map "$dupcrawl_page?$dupcrawl_query $dupcrawl_by_query" $dupcrawl_for_query {{
    "~^\S+ (\S+)$" $1;
    "~^(\S+) (?:\S+ \S+ )*?\1 (\S+)" $2;
}}
map "$dupcrawl_page $dupcrawl_by_path" $dupcrawl_for_path {{
    "~^\S+ (\S+)$" $1;
    "~^(\S+) (?:\S+ \S+ )*?\1 (\S+)" $2;
}}
map $dupcrawl_for_query $dupcrawl_found {{
    "" "$dupcrawl_for_path $args";
    default "$dupcrawl_for_query $dupcrawl_tracking";
}}
map $dupcrawl_found $dupcrawl_redirect {{
    "~^(\S+) $" $1;
    "~^([^?\s]+\?\S*) (\S+)$" "$1&$2";
    "~^(\S+) (\S+)$" "$1?$2";
}}

# For exactly this query, which may be empty.
map "$dupcrawl_page?$dupcrawl_query" $dupcrawl_by_query {{
{"".join(by_query)}}}

# For any query.
map $dupcrawl_page $dupcrawl_by_path {{
{"".join(by_path)}}}
"""


def _nginx_entries(table: RedirectTable) -> Iterator[tuple[str, str]]:
    """nginx compares keys without regard to case, and refuses a map in which two are then equal."""
    alike: dict[str, dict[str, str]] = defaultdict(dict)
    for key, target in _entries(table):
        alike[key.lower()][key] = target
    left_alone = {spelling.lower().removesuffix("?") for key in table.left_alone for spelling in _spellings(key)}
    for lower, targets in alike.items():
        first, target = next(iter(targets.items()))
        if lower.removesuffix("?") not in left_alone and len(set(targets.values())) == 1:
            yield first, target
        elif len(_nginx_word(pairs := " ".join(map(" ".join, targets.items())))) <= _LONGEST_NGINX_WORD:
            yield first, pairs
        else:
            yield from ((rf"~^\Q{key}\E$", target) for key, target in targets.items())


def _quoted(text: str) -> str:
    return text.replace("\\", "\\\\")


def _nginx_word(value: str) -> str:
    return _quoted(value).replace("$", "${dupcrawl_dollar}")


def apache_map(table: RedirectTable) -> str:
    return "".join(f"{key} {target}\n" for key, target in _entries(table) if _fits_a_line(key, target))


def _fits_a_line(key: str, target: str) -> bool:
    return len(key) + len(target) <= _LONGEST_APACHE_LINE


def apache_rules(table: RedirectTable) -> str:
    page, query = "%{ENV:DUPCRAWL_PAGE}", "%{ENV:DUPCRAWL_QUERY}"
    lines = [_APACHE_HEADER, "RewriteEngine On", f'RewriteMap dupcrawl "txt:{APACHE_MAP}"', ""]
    lines += [
        f'RewriteCond "%{{THE_REQUEST}}" "{_REQUEST} HTTP/"',
        'RewriteRule "^" "-" [E=DUPCRAWL_PAGE:%1,E=DUPCRAWL_QUERY:%2,E=DUPCRAWL_TRACKING:%3]',
    ]
    for host in table.hosts:
        lines += [
            rf'RewriteCond "%{{HTTP_HOST}}" "^\Q{host}\E{_END_OF_HOST}" [NC]',
            f'RewriteRule "^" "-" [E=DUPCRAWL_PAGE:{host}{page}]',
        ]
    too_long = [(key, target) for key, target in _entries(table) if not _fits_a_line(key, target)]
    for has_query, asked, passed_on in (
        (True, f"{page}?{query}", "%{ENV:DUPCRAWL_TRACKING}"),
        (False, page, "%{QUERY_STRING}"),
    ):
        lines += ["", *_apache_redirect(f"${{dupcrawl:{asked}}}", passed_on)]
        for key, target in too_long:
            if ("?" in key) == has_query:
                lines += ["", f'RewriteCond "{asked}" "={key}"']
                lines += _apache_redirect(re.sub("[$%]", r"\\\g<0>", target), passed_on)
    return "\n".join(lines) + "\n"


def _apache_redirect(target: str, passed_on: str) -> list[str]:
    """The `?` is written out, since Apache refuses one that comes from a map if the request has an escaped one."""
    return [
        rf'RewriteCond "{target} {passed_on}" "^([^?\s]+)\??(\S*) (\S*)$"',
        r'RewriteCond "%1 %2&%3" "^(\S+) &?(\S*?)&?$"',
        'RewriteRule "^" "%1?%2" [R=301,L,NE]',
    ]
