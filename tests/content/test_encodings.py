import pytest
from hypothesis import given
from hypothesis import strategies as st

from dupcrawl.crawling.responses import read_answer
from dupcrawl.model import QueuedUrl
from tests.support.sites import page

FRENCH = "Le café du marché ouvre à l'aube. Près de la rivière, les élèves achètent des pâtisseries tièdes."
RUSSIAN = "Пекарня на площади открывается на рассвете. Школьники покупают тёплые булки, а соседи пьют чай."
JAPANESE = "広場のパン屋は夜明けに開きます。学生は温かいパンを買い、近所の人は川のそばでお茶を飲みます。"


def answer_to(body, content_type="text/html"):
    headers = {"Content-Type": [content_type.encode()]}
    return read_answer(QueuedUrl("http://a.test/", depth=1), 200, lambda name: headers.get(name, []), body)


@pytest.mark.parametrize(
    ("text", "codec", "head", "content_type"),
    [
        pytest.param(RUSSIAN, "koi8-r", "<meta charset=windows-1251>", "text/html; charset=koi8-r", id="header"),
        pytest.param(JAPANESE, "shift_jis", "<meta charset=shift_jis>", "text/html", id="meta"),
        pytest.param(RUSSIAN, "utf-16", "<meta charset=koi8-r>", "text/html; charset=windows-1251", id="BOM"),
        pytest.param(FRENCH, "utf-8", "", "text/html", id="undeclared UTF-8"),
        pytest.param(RUSSIAN, "cp1251", "", "text/html", id="undeclared Windows-1251"),
    ],
)
def test_a_page_is_parsed_and_stored_as_its_text_in_utf_8(text, codec, head, content_type):
    answer = answer_to(page(f"<p>{text}</p>", head).encode(codec), content_type)
    assert answer.tree.css_first("p").text() == text
    assert text in answer.html.decode("utf-8")


def test_a_query_is_escaped_in_the_encoding_of_its_page():
    html = page("<p>Menu</p>", '<meta charset=windows-1252><link rel=canonical href="/thé?q=thé">')
    [canonical] = answer_to(html.encode("cp1252")).visit.declarations
    assert "http://a.test/th%C3%A9?q=th%E9" in canonical


@given(st.binary(), st.text(st.characters(codec="ascii")))
def test_any_body_under_any_label_is_stored_as_valid_utf_8(body, label):
    html = answer_to(b"<p>" + body, f"text/html; charset={label}").html
    assert html.decode("utf-8", "replace").encode() == html
