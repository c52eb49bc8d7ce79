import pytest

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files import read_traffic
from tests.support.saved_files import workbook, zipped

A, B = "https://a.test/a", "https://a.test/th%C3%A9"
FIGURES = {A: (1234, 1234567), B: (0, 9)}
PAGES = f"Top pages,Clicks,Impressions,CTR,Position\n{A},1234,1234567,0.1%,3.25\n{B},0,9,0%,41\n"
QUERIES = f"Top queries,Clicks,Impressions,CTR,Position\ntea,9,99,9%,1\n{A},5,50,10%,1\nmilk,1,2,50%,3\n"
ENGLISH_PERIODS = [
    f"{period} 28 days {figure}" for figure in ("Clicks", "Impressions") for period in ("Last", "Previous")
]


@pytest.mark.parametrize(
    "content",
    [
        PAGES,
        f'Top pages,Clicks,Impressions\n{A},"1,234","1,234,567"\n{B},0,9',
        f'Pages,Clicks,Impressions\n{A},"1,234","12,34,567"\n{B},,9',
        f"Die häufigsten Seiten;Klicks;Impressionen;CTR\n{A};1.234;1.234.567;0,1 %\n{B};-;9;0 %".encode("cp1252"),
        f"Pages;Clics;Impressions\n{A};1\u202f234;1\xa0234\xa0567\nhttps://a.test/thé;0;9",
        f"Seite\tKlicks\tImpressionen\n{A}\t1'234\t1’234’567\n{B}\t0\t9".encode("utf-16"),
        f"上位のページ,クリック数,表示回数,CTR\n{A},1234,1234567,0.1%\n{B},0,9,0%",
        f"الصفحات,النقرات,الظهور\n{A},١٬٢٣٤,١٬٢٣٤٬٥٦٧\n{B},٠,٩",
        f"{A}\t1234\t1234567\n{B}\t0\t9",
        f",page,date,clicks,impressions\n0,{A},01.02.2024,1234.0,1234567.0\n1,{B},01.02.2024,0.0,9.0",
        f"Page,Impressions,Click-through rate,Clicks\n{A},1234567,0,1234\n{B},9,0,0",
        f"Property,https://a.test/\n\n{PAGES}",
        f"Page,Clicks,Impressions\n{A}#usage,1000,1000000\n{B},0,9\n{A},234,234567",
        f"Top pages,{','.join(ENGLISH_PERIODS)}\n{A},1234,7,1234567,70\n{B},0,1,9,5",
        f"หน้า,คลิก ก,คลิก ข,แสดง ก,แสดง ข,CTR ก,CTR ข\n{A},1234,7000,1234567,70000,0.1%,10%\n{B},0,1,9,5,0%,20%",
        zipped({"Queries.csv": QUERIES, "Seiten.csv": PAGES, "Filter.csv": f"Filter,Wert\nSeite,{A}\n"}),
        zipped({"export/Pages.csv": PAGES, "__MACOSX/export/._Pages.csv": b"\0\5\0\0"}),
        workbook(
            Queries=[["Top queries", "Clicks"], ["tea", 5], ["milk", 4], [A, 1]],
            Pages=[["หน้า", "คลิก", "แสดง", "อัตรา", "อันดับ"], [A, 1234, 1234567, 0.001, 3], [B, 0, 9, 0, 41]],
        ),
    ],
    ids=lambda _: "",
)
def test_an_export_reads_the_same_however_it_was_saved(saved, content):
    export = read_traffic(saved(content))
    assert (export.figures, export.warnings) == (FIGURES, [])


@pytest.mark.parametrize("site", ["https://a.test/", "sc-domain:a.test"])
def test_the_bulk_export_is_added_up_by_its_pages_and_not_by_its_property(saved, site):
    rows = [(1, A, "tea", 1234000, 1000), (1, B, A, 9, 0), (1, A, "", 500, 200), (2, A, "tea", 67, 34)]
    lines = [f"2026-05-0{day},{site},{url},{query},false,{shown},{clicks},8" for day, url, query, shown, clicks in rows]
    headings = "data_date,site_url,url,query,is_anonymized_query,impressions,clicks,sum_position"
    export = read_traffic(saved("\n".join([headings, *lines])))
    assert (export.figures, export.warnings) == (FIGURES, [])


def test_whole_rates_and_positions_are_no_second_period(saved):
    book = workbook(Pages=[["หน้า", "คลิก", "แสดง", "อัตรา", "อันดับ"], [A, 0, 3, 0, 12], [B, 1, 1, 1, 40]])
    assert read_traffic(saved(book)).figures == {A: (0, 3), B: (1, 1)}


@pytest.mark.parametrize(
    "text", [f"URL,Visits\n{A},12", f"Clicks,URL,Position\n12,{A},30", f"URL,Clicks now,Clicks before\n{A},12,30"]
)
def test_clicks_alone_will_do(saved, text):
    assert read_traffic(saved(text)).figures == {A: (12, 0)}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no table of pages"),
        (QUERIES, "no table of pages"),
        (zipped({"Queries.csv": QUERIES}), "no table of pages"),
        ("Page path,Views\n/a,3\n/b,4", "whole URLs"),
        (f"data_date,site_url,query,impressions,clicks\n2026-05-01,{A},tea,9,1", "export the figures by page"),
        (f"Old,New,Clicks\n{A},{B},3", r"column 1 \('Old'\), column 2 \('New'\)"),
        (f"{A}\n{B}", "no number follows"),
        (f"URL,Last crawled\n{A},2024-05-01\n{B},2024-05-02", "no number follows"),
        (f"Top pages,Impressions,Position\n{A},90,3\n{B},9,41", "'Impressions', is something else"),
        (f"Top pages,CTR,Position\n{A},9%,3\n{B},0%,41", "'CTR', is something else"),
        (f"Address,Content Type,Status Code,Word Count\n{A},text/html,200,900", "'Status Code', is something else"),
        (f"Target page,Incoming links,Linking sites\n{A},12,3", "'Incoming links', is something else"),
        (f"{A}\t200\n{B}\t404", "column 2, is something else"),
        (f"หน้า,แสดง,อันดับ\n{A},900,3\n{B},90,41", "has no clicks"),
        (f"URL,Clicks\n{A},3\n{B},1.2K", "Line 3 .* '1.2K'"),
        (f"URL,Clicks\n{A},3\n{B},-4", "Line 3 .* '-4'"),
        (f"URL,Clicks,Impressions\n{A},1,234,5678\n{B},0,9", "Line 2 .* quotation marks"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(ArgumentError, match=cause):
        read_traffic(saved(content))


@pytest.mark.parametrize("rows", [999, 1000, 1001])
def test_an_export_that_search_console_may_have_cut_gets_a_warning(saved, rows):
    export = read_traffic(saved("Top pages,Clicks,Impressions\n" + "".join(f"{A}#{n},1,2\n" for n in range(rows))))
    assert export.figures == {A: (rows, 2 * rows)}
    assert ["exactly 1,000 rows" in warning for warning in export.warnings] == [True] * (rows == 1000)


@pytest.mark.parametrize(
    ("content", "warning"),
    [(f"URL,Clicks\n{A}e\u0301,1", "NFD"), (f"URL,Clicks\n{A}é,1".encode("cp1252"), "not in UTF-8")],
)
def test_a_doubtful_spelling_is_told(saved, content, warning):
    assert warning in read_traffic(saved(content)).warnings[0]


def test_skipped_rows_are_named(saved):
    export = read_traffic(saved(f"{PAGES}https://[,1,1,1%,1\nTotal,1235,1234577,,\n"))
    assert export.figures == FIGURES
    assert "lines 4, 5" in export.warnings[0]
