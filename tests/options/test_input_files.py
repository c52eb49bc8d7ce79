import gzip

import pytest

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files import Acceptance, read_acceptances, read_url_list

A, B, C = "https://a.test/a", "https://a.test/b,c", "https://a.test/thé;v=1"
URLS = [A, B, "https://a.test/th%C3%A9;v=1"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n{C}",
        f"# to check\r\rURL\r {A} \r\r{B}\r{C}\r{A}\r",
        f'Top pages\r\n\r\nClicks,Address\r\n#N/A,{A}\r\n,\r\n2,"{B}"\r\n3,{C}\r\n',
        f'sep=;\nURL;Share\n{A};1,5\n{B};2\n"{C}";3\n',
        f"Referrer\tAddress\n{A}\t{A}\n{A}\t{B}\n{A}\t{C}\n",
        f"| n | url |\n| 1 | {A} |\n| 2 | {B} |\n| 3 | {C} |\n",
        f'URL,Title\n{A},a\0b\n"{B}",a\tb\n{C},c\n',
        f'URL,Title\n{A},a\nURL,Title\n"{B}",b\n{C},c\n',
        f"200 {A}\n301 {B}\n200 {C}\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(saved, text, codec):
    assert read_url_list(saved(text.encode(codec))).urls == URLS


@pytest.mark.parametrize(("heading", "tail"), [("", ",12.html"), ("", ";v=1"), ("url\n", ",12")])
def test_a_separator_in_every_url_parts_no_columns(saved, heading, tail):
    urls = [f"{A}{n}{tail}" for n in range(3)]
    assert read_url_list(saved(heading + "\n".join(urls))) == (urls, [])


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (f"{A},200\n{A},404", "no heading row"),
        (f"{A}\nhttp://[", "lines 2"),
        (C.encode("cp1252"), "not in UTF-8"),
        (f"{A}e\u0301", "NFD"),
    ],
)
def test_a_guess_or_a_skipped_row_is_told(saved, content, warning):
    assert warning in read_url_list(saved(content)).warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no URL"),
        ("/a\n/b", "must be whole"),
        (A.encode("utf-16-le"), "UTF-16 without a byte order mark"),
        (A.encode("utf-16-be"), "UTF-16 without a byte order mark"),
        (gzip.compress(A.encode(), mtime=0), "archive"),
        (b"PK\x03\x04", "workbook"),
        ("<?xml version='1.0'?><urlset/>", "XML"),
        (f'"{A}\n{A}\n{A}', "never closed"),
        (f"url,clicks\n{A},1\n{B},2", "Line 3"),
        (f"url,title\n{A},Tea\n{B},Green tea", "Line 3"),
    ],
)
def test_a_list_that_cannot_be_read_names_the_cause(saved, content, cause):
    with pytest.raises(ArgumentError, match=cause):
        read_url_list(saved(content))


@pytest.mark.parametrize(
    "text",
    [
        "/print/*,exact_duplicate,meant",
        "Known findings\n\n;/print/*;;EXACT_DUPLICATE;meant\n",
        "Reason,Owner,URL pattern,Code\nmeant,Ann,/print/*,exact_duplicate",
    ],
)
def test_accepted_findings(saved, text):
    assert read_acceptances(saved(text)) == (Acceptance("/print/*", "exact_duplicate", "meant"),)


@pytest.mark.parametrize("text", ["/a,thin_content", "thin_content,/a,meant"])
def test_an_accepted_finding_in_another_form_names_its_line(saved, text):
    with pytest.raises(ArgumentError, match="Line 1"):
        read_acceptances(saved(text))
