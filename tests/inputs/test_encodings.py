import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.sites import page

FRENCH = "Le café du marché ouvre à l'aube. Près de la rivière, les élèves achètent des pâtisseries tièdes."
GERMAN = "Die Bäckerei öffnet früh. Über die Straße gehen täglich Schüler, die süße Brötchen mögen."
PRICES = "Delivery costs £5 or €6 – it’s “free” over £50. © The Harbour Shop, open every day of the week."
POLISH = "Piekarnia przy rynku otwiera się o świcie. Uczniowie kupują ciepłe bułki, a sąsiedzi piją herbatę."
CZECH = "Pekárna u náměstí otevírá za svítání. Žáci si kupují čerstvé housky a sousedé pijí čaj při řece."
RUSSIAN = "Пекарня на площади открывается на рассвете. Школьники покупают тёплые булки, а соседи пьют чай."
GREEK = "Ο φούρνος της πλατείας ανοίγει την αυγή. Οι μαθητές αγοράζουν ζεστό ψωμί και οι γείτονες πίνουν τσάι."
TURKISH = "Meydandaki fırın şafakta açılır. Öğrenciler sıcak ekmek alır, komşular ırmağın kıyısında çay içer."
HEBREW = "המאפייה בכיכר נפתחת עם שחר. התלמידים קונים לחמניות חמות והשכנים שותים תה ליד הנהר."
ARABIC = "يفتح المخبز في الساحة عند الفجر. يشتري الطلاب الخبز الساخن ويشرب الجيران الشاي قرب النهر."
LITHUANIAN = "Kepykla aikštėje atsidaro auštant. Mokiniai perka šiltų bandelių, o kaimynai geria arbatą prie upės."
THAI = "ร้านขนมปังที่ตลาดเปิดตอนเช้า นักเรียนซื้อขนมปังร้อนและเพื่อนบ้านดื่มชาริมแม่น้ำ"
JAPANESE = "広場のパン屋は夜明けに開きます。学生は温かいパンを買い、近所の人は川のそばでお茶を飲みます。"
SIMPLIFIED = "广场上的面包店天亮就开门。学生们买热面包，邻居们在河边喝茶，谈论今天的天气。"
TRADITIONAL = "廣場上的麵包店天亮就開門。學生們買熱麵包，鄰居們在河邊喝茶，談論今天的天氣。"
KOREAN = "광장의 빵집은 새벽에 문을 엽니다. 학생들은 따뜻한 빵을 사고 이웃들은 강가에서 차를 마십니다."

ORDINARY = [
    *(("utf-8", text) for text in (FRENCH, JAPANESE)),
    *(("windows-1252", text) for text in (FRENCH, GERMAN, PRICES, "A naïve plan.", "Mañana")),
    *((label, text) for label in ("windows-1250", "iso-8859-2") for text in (POLISH, CZECH)),
    *((label, RUSSIAN) for label in ("windows-1251", "koi8-r", "iso-8859-5", "ibm866")),
    *((label, GREEK) for label in ("windows-1253", "iso-8859-7")),
    *((label, TURKISH) for label in ("windows-1254", "iso-8859-9")),
    *((label, HEBREW) for label in ("windows-1255", "iso-8859-8")),
    *((label, ARABIC) for label in ("windows-1256", "iso-8859-6")),
    *((label, LITHUANIAN) for label in ("windows-1257", "iso-8859-13")),
    *((label, JAPANESE) for label in ("shift_jis", "euc-jp", "iso-2022-jp")),
    ("iso-8859-1", GERMAN),
    ("tis-620", THAI),
    ("gbk", SIMPLIFIED),
    ("big5", TRADITIONAL),
    ("euc-kr", KOREAN),
]
each_ordinary = pytest.mark.parametrize(("label", "text"), ORDINARY, ids=[label for label, _ in ORDINARY])


def read(text, codec, head="", content_type="text/html"):
    return decode(page(f"<p>{text}</p>", head).encode(codec), content_type)[0]


@each_ordinary
def test_an_encoding_is_read_from_the_header_or_either_meta(label, text):
    assert text in read(text, label, content_type=f'text/html; Charset="{label.upper()}"')
    assert text in read(text, label, f"<meta charset={label}>")
    assert text in read(text, label, f"<META CONTENT='text/html; charset={label}' HTTP-EQUIV=Content-Type>")


@each_ordinary
def test_an_undeclared_encoding_is_detected(label, text):
    assert text in read(text, label)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_bom_beats_every_declaration(codec):
    html = page(RUSSIAN, "<meta charset=koi8-r>")
    assert decode(f"\ufeff{html}".encode(codec), "text/html; charset=windows-1251") == (html, "utf-8")


@pytest.mark.parametrize(("codec", "label"), [("utf-16-le", "utf-16"), ("utf-16-be", "utf-16be"), ("utf-16-be", "")])
def test_utf_16_is_read_without_a_bom(codec, label):
    assert KOREAN in read(KOREAN, codec, content_type=f"text/html; charset={label}")


def test_the_header_beats_the_meta():
    assert RUSSIAN in read(RUSSIAN, "koi8-r", "<meta charset=windows-1251>", "text/html; charset=koi8-r")


@pytest.mark.parametrize("label", ["none", "utf-7", "utf-32", "hex", "idna", "unicode_escape", "cp037", "", "ütf"])
def test_a_label_that_browsers_do_not_know_is_passed_over(label):
    assert RUSSIAN in read(RUSSIAN, "koi8-r", "<meta charset=koi8-r>", f"text/html; charset={label}")
    assert FRENCH in read(FRENCH, "utf-8", f'<meta charset="{label}">')


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "cp1252", PRICES),
        ("us-ascii", "cp1252", PRICES),
        ("iso-8859-15", "iso8859-15", "Un œuf à 1 €"),
        ("gb2312", "gb18030", "镕 € 𠀀"),
        ("x-sjis", "cp932", "①髙"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("x-user-defined", "cp1252", FRENCH),
        ("utf-16", "utf-8", FRENCH),
    ],
)
def test_labels_mean_what_they_mean_to_browsers(label, codec, text):
    assert text in read(text, codec, f"<meta charset={label}>")


@pytest.mark.parametrize(
    "decoy",
    [
        "<!-- <meta charset=koi8-r> -->",
        "<script>document.write('<meta charset=koi8-r>')</script>",
        "<script src=a.js charset=koi8-r></script>",
        "<meta name=description content='How to set charset=koi8-r in Apache'>",
    ],
)
def test_what_only_looks_like_a_declaration_is_none(decoy):
    assert FRENCH in read(FRENCH, "utf-8", decoy)


def test_a_late_meta_counts():
    assert "Un œuf" in read("Un œuf", "iso8859-15", f"<style>{'p{} ' * 5000}</style><meta charset=iso-8859-15>")


def test_one_broken_byte_does_not_spoil_undeclared_utf_8():
    assert decode(RUSSIAN.encode() + b"\xe9")[0] == RUSSIAN + "\ufffd"


def test_queries_are_sent_in_the_encoding_of_the_page():
    assert codecs.lookup(decode(b"<meta charset=sjis>")[1]).name == "cp932"


@given(st.binary(), st.text())
def test_any_body_decodes(body, label):
    text, encoding = decode(body, f"text/html; charset={label}")
    assert len(text) <= len(body)
    assert "a".encode(encoding) == b"a"
