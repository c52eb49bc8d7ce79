"""URL lists that are workbooks, or other tools' exports with several columns of URLs."""

import io
from zipfile import ZipFile

import pytest
from xlsxwriter import Workbook

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files import files, read_url_list
from tests.support.saved_files import workbook, zipped

A, B = "https://a.test/a", "https://a.test/b"
X, Y = "https://x.test/post", "https://y.test/post"
REDIRECTS = f"URL;New Address\n{X};{A}\n{X};{B}\n"


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ('"Type","Source","Destination","Anchor","Target"', '"Hyperlink","{source}","{target}","{source}","_blank"'),
        (
            "Referring page title\tReferring page URL\tTarget URL\tRedirect Chain URLs",
            "Hi\t{source}\t{target}\t{source}",
        ),
        ("#\tReferring Page URL\tLink URL", "1\t{source}\t{target}"),
        ("Page ascore,Source title,Source url,Target url,Anchor", "9,Hi,{source},{target},tea"),
        ("SourceURL,TargetURL,RedirectTarget", "{source},{target},{source}"),
        ("url_from,url_to", "{source},{target}"),
        ("To;From", "{target};{source}"),
        ("Typ;Quelle;Ziel", "Hyperlink;{source};{target}"),
        ("Target page,Incoming links,Linking sites", "{target},12,3"),
        ("Backlinks of,https://a.test/\n\nSource,Anchor,Target", "{source},tea,{target}"),
    ],
)
def test_a_link_export_is_read_by_its_targets(saved, headings, row):
    rows = [row.format(source=source, target=target) for source, target in ((X, A), (Y, B), (B, A))]
    listed = read_url_list(saved("\n".join([headings, *rows])))
    assert listed.urls == [A, B]
    assert ["url_column names another" in warning for warning in listed.warnings] == [True] * ("{source}" in row)


@pytest.mark.parametrize(
    "text", [f"Source,Destination\n{X},{A}\n{X},{B}", f"Source,Destination,Anchor\n{X},{A},tea\n{X}2,{B},milk"]
)
def test_the_links_of_one_site_are_read_by_their_targets_and_that_is_told(saved, text):
    warning = (
        "The URL list was read by its column 2 ('Destination'), not by column 1 ('Source'); url_column names another."
    )
    assert read_url_list(saved(text)) == ([A, B], [warning])


def test_a_redirect_map_asks_which_side_is_meant(saved):
    path = saved(f"source,destination,status\n{A},{X},301\n{B},{X},301")
    with pytest.raises(ArgumentError, match=r"Both column 1 \('source'\) and column 2 \('destination'\)"):
        read_url_list(path)
    assert read_url_list(path, "source") == ([A, B], [])


def test_a_crawl_export_in_another_language_is_read_by_its_addresses(saved):
    assert read_url_list(saved(f"Adresse;Statuscode;Canonical-Linkelement 1\n{A};200;{A}\n{B};200;{A}")).urls == [A, B]


@pytest.mark.parametrize("text", [f"a.test/a\n{B}", "URL\na.test/a\na.test/b", f"{A},{B}", f"{A} {B}"])
def test_urls_without_a_scheme_or_in_one_row_are_a_list(saved, text):
    assert read_url_list(saved(text)).urls == [A, B]


@pytest.mark.parametrize("other", ["Redirect target", "Canonical points to", "Target URL"])
def test_a_crawl_export_is_read_by_its_addresses(saved, other):
    listed = read_url_list(saved(f"{other},Address\n{X},{A}\n{X},{B}"))
    assert listed.urls == [A, B]
    assert "column 2 ('Address')" in listed.warnings[0]


def test_a_note_below_the_urls_is_no_heading(saved):
    assert read_url_list(saved(f"{A}\nPages\nto be continued")).urls == [A]


def test_a_row_without_its_url_is_no_heading(saved):
    listed = read_url_list(saved(f"{A}\t\nbroken\tMilk\n{B}\tSugar"))
    assert listed.urls == [A, B]
    assert "lines 2" in listed.warnings[0]


@pytest.mark.parametrize("name", ["new  ADDRESS", "2", "b"])
def test_url_column_is_a_heading_a_number_or_a_letter(saved, name):
    assert read_url_list(saved(REDIRECTS), name) == ([A, B], [])


def test_a_column_after_z_has_two_letters(saved):
    assert read_url_list(saved(workbook(Links=[[X, *[None] * 26, A]])), "AB").urls == [A]


@pytest.mark.parametrize("name", ["Old address", "3"])
def test_a_wrong_url_column_is_told_the_right_ones(saved, name):
    with pytest.raises(ArgumentError, match=r"column 1 \('URL'\), column 2 \('New Address'\)"):
        read_url_list(saved(REDIRECTS), name)


@pytest.mark.parametrize(
    "text",
    [
        f"Linking page,Last crawled\n{X},2024-05-01\n{Y},2024-05-02",
        f"リンク元,リンク先\n{X},{A}\n{Y},{B}",
        f"URL,Anchor,Target URL\n{X},tea,{A}\n{Y},milk,{A}",
        f"Old,New\n{X},{A}\n{Y},{B}",
        f"Source,Target,Destination\n{X},{A},{B}\n{Y},{A},{B}",
    ],
)
def test_an_ambiguous_export_asks_for_url_column(saved, text):
    with pytest.raises(ArgumentError, match="url_column"):
        read_url_list(saved(text))
    assert read_url_list(saved(text), "1").urls == [X, Y]


def test_a_workbook_reads_like_a_clean_list(saved):
    links = [["Backlinks"], [], [None, "Source", "Target", "Rating"], [None, X, f" {A} ", 3.5], [], [None, Y, B, 7]]
    book = workbook(Cover=[["For our client"]], Links=links, Old=[[X], [Y], [A]], hidden=["Old"])
    assert read_url_list(saved(book)).urls == [A, B]


def test_of_several_sheets_the_longest_is_read_unless_url_column_is_on_another(saved):
    path = saved(workbook(Few=[["Old"], [X]], Many=[["URL"], [A], [B]]))
    listed = read_url_list(path)
    assert listed.urls == [A, B]
    assert "'Many'" in listed.warnings[0]
    assert read_url_list(path, "old").urls == [X]


def with_far_cell(cell, value):
    """A table that begins in B3."""
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("B3", ["URL", A, "no address"])
        sheet.write(cell, value, book.add_format({"bold": True}))
    return content.getvalue()


@pytest.mark.parametrize(("cell", "value"), [("XFD1048576", None), ("C100000", "note"), ("XFD9", 1)])
def test_a_far_cell_within_the_limit_or_without_a_value_changes_no_url(saved, cell, value):
    urls, [warning] = read_url_list(saved(with_far_cell(cell, value)), url_column="B")
    assert urls == [A]
    assert "lines 5" in warning


def test_a_stray_cell_past_the_limit_is_refused_with_its_place(saved):
    with pytest.raises(ArgumentError, match="reaches row 1,048,576 and column XFD"):
        read_url_list(saved(with_far_cell("XFD1048576", "x")))


def with_broken_sheet():
    with ZipFile(io.BytesIO(workbook(Links=[[A]]))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    return zipped(members | {"xl/worksheets/sheet1.xml": "<worksheet><sheetData><row"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (workbook(Links=[[A]])[:-100], "damaged"),
        (with_broken_sheet(), "damaged"),
        (workbook(Empty=[]), "holds no URL"),
        (zipped({"word/document.xml": A}), "neither an xlsx workbook nor a zip of CSV"),
        (zipped({"list.csv": zipped({"list.csv": A})}), "archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_workbook_that_cannot_be_read_names_the_cause(saved, content, cause):
    with pytest.raises(ArgumentError, match=cause):
        read_url_list(saved(content))


@pytest.mark.parametrize(
    "pack", [str, lambda text: zipped({"list.csv": text}), lambda text: workbook(Links=[[f" {text}"]])]
)
def test_a_file_past_the_limit_is_refused(saved, monkeypatch, pack):
    monkeypatch.setattr(files, "UNPACKED_BYTES", 30_000)
    assert read_url_list(saved(pack(A.ljust(10_000)))).urls == [A]
    with pytest.raises(ArgumentError, match=r"is over .* unpacked"):
        read_url_list(saved(pack(A.ljust(30_001))))
