"""URL lists that are workbooks, or other tools' exports with several columns of URLs."""

import io
from zipfile import ZIP_BZIP2, ZipFile

import pytest
from xlsxwriter import Workbook

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files import archives, read_url_list
from tests.inputs.saved_files import workbook, zipped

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
    assert read_url_list(saved("\n".join([headings, *rows]))) == ([A, B], [])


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


@pytest.mark.parametrize("name", ["Old address", "3"])
def test_a_wrong_url_column_is_told_the_right_ones(saved, name):
    with pytest.raises(ArgumentError, match=r"column 1 \('URL'\), column 2 \('New Address'\)"):
        read_url_list(saved(REDIRECTS), name)


@pytest.mark.parametrize(
    "text",
    [
        f"Linking page,Last crawled\n{X},2024-05-01\n{Y},2024-05-02",
        f"リンク元,リンク先\n{X},{A}\n{Y},{B}",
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
    assert read_url_list(saved(book)) == ([A, B], [])


def test_of_several_sheets_the_longest_is_read_unless_url_column_is_on_another(saved):
    path = saved(workbook(Few=[["Old"], [X]], Many=[["URL"], [A], [B]]))
    listed = read_url_list(path)
    assert listed.urls == [A, B]
    assert "'Many'" in listed.warnings[0]
    assert read_url_list(path, "old").urls == [X]


def with_far_cell():
    saved = io.BytesIO()
    with Workbook(saved, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", A)
        sheet.write("XFD20000", "stray")
    return saved.getvalue()


def with_broken_sheet():
    with ZipFile(io.BytesIO(workbook(Links=[[A]]))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    return zipped(members | {"xl/worksheets/sheet1.xml": "<worksheet><sheetData><row"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (workbook(Links=[[A]])[:-100], "damaged"),
        (with_broken_sheet(), "damaged"),
        (with_far_cell(), "10,000,000 cells"),
        (zipped({"list.csv": A + "\n" * 2_000_001}), "2,000,000 rows"),
        (workbook(Links=[[A, "x" * 30_000]] * 9_000), "unpacks to over 256 MiB"),
        (workbook(Empty=[]), "holds no URL"),
        (zipped({"word/document.xml": A}), "neither an xlsx workbook nor a zip of CSV"),
        (zipped({"list.csv": A}, ZIP_BZIP2), "unpack it first"),
        (zipped({"list.csv": zipped({"list.csv": A})}), "archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_workbook_that_cannot_be_read_names_the_cause(saved, content, cause):
    with pytest.raises(ArgumentError, match=cause):
        read_url_list(saved(content))


def test_a_zip_file_is_unpacked_no_further_than_the_limit(saved, monkeypatch):
    monkeypatch.setattr(archives, "UNPACKED_BYTES", 1000)
    packed = zipped({"list.csv": A.ljust(2000)})
    with pytest.raises(ArgumentError, match="unpacks to over"):
        read_url_list(saved(packed))
    understated = packed.replace((2000).to_bytes(4, "little"), (500).to_bytes(4, "little"))
    with pytest.raises(ArgumentError, match="damaged"):
        read_url_list(saved(understated))
