import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_kie.ocr import TextBox, quad_of
from hybrid_kie.reading import from_boxes, from_text
from hybrid_kie.reading.bidi import flip

seeded = settings(derandomize=True, deadline=None, max_examples=60)


def on_paper(*pieces):
    """Pieces from left to right; an Arabic word is given as it is read."""
    return "".join(piece[::-1] if any("ء" <= char <= "ي" for char in piece) else piece for piece in pieces)


def page(*rows):
    """Each row's cells from left to right, as another OCR would give them."""
    cells = [(cell, 300 * x, 40 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    return from_boxes((cell, (x, y, x + 10 * len(cell), y + 20)) for cell, x, y in cells)


@pytest.mark.parametrize(
    ("pieces", "read"),
    [
        (["113.00 :", "الإجمالي"], "الإجمالي: 113.00"),
        (["١٥/٠٨/٢٠٢٦ :", "التاريخ"], "التاريخ: ١٥/٠٨/٢٠٢٦"),
        (["ج.م", " ١٬١١٣٫٠٠"], "١٬١١٣٫٠٠ ج.م"),
        (["مل", " 330 Pepsi Max ", "مشروب"], "مشروب Pepsi Max 330 مل"),
        (["ml 330 ", "بيبسي"], "بيبسي 330 ml"),
        (["330 ml ", "بيبسي"], "بيبسي 330 ml"),
        (["جم", "500 ", "سكر"], "سكر 500جم"),
        (["%14 ", "ضريبة"], "ضريبة 14%"),
        (["14% ", "ضريبة"], "ضريبة 14%"),
        (["(", "كبير", ") ", "شاي"], "شاي (كبير)"),
        (["Latte (L) ", "قهوة"], "قهوة Latte (L)"),
        (["-5.00 ", "خصم"], "خصم -5.00"),
        (["5.00- ", "خصم"], "خصم -5.00"),
        (["65.00 32.50 2 ", "أرز"], "أرز 2 32.50 65.00"),
        (["PM 10:23:51 :", "الوقت"], "الوقت: 10:23:51 PM"),
        (["2x570g ", "كاتشب"], "كاتشب 2x570g"),
    ],
)
def test_from_paper_to_reading_order(pieces, read):
    assert "".join(char for _, char in flip(on_paper(*pieces))) == read


@seeded
@given(st.text("ابج ab12٣٤.,:-()%", max_size=30))
def test_flipping_keeps_every_character(text):
    assert sorted(index for index, _ in flip(text)) == list(range(len(text)))
    assert all(char == text[index] or {char, text[index]} == set("()") for index, char in flip(text))


@pytest.mark.parametrize(
    ("rows", "read"),
    [
        pytest.param(
            [["65.00", "2", "أرز مصري"], ["12.00", "1", "Pepsi Max"], ["77.00", "الإجمالي"], ["Thank you"]],
            "أرز مصري  2  65.00\nPepsi Max  1  12.00\nالإجمالي  77.00\nThank you",
            id="an English name in a right-to-left table",
        ),
        pytest.param(
            [["2", "أرز مصري", "65.00"], ["1", "شاي 25 فتلة", "12.00"], ["Total", "77.00"]],
            "2  أرز مصري  65.00\n1  شاي 25 فتلة  12.00\nTotal  77.00",
            id="Arabic names in a left-to-right table",
        ),
        pytest.param(
            [["65.00", "أرز مصري", "2"], ["65.00", "الإجمالي"]],
            "2  أرز مصري  65.00\nالإجمالي  65.00",
            id="figures at both ends follow the page",
        ),
        pytest.param(
            [["أرز مصري"], ["65.00", "32.50", "2"], ["65.00", "الإجمالي"]],
            "أرز مصري\n2  32.50  65.00\nالإجمالي  65.00",
            id="figures alone follow the page",
        ),
        pytest.param(
            [["65.00", "أرز مصري"], ["Tax", "5.00"], ["Total", "70.00", "الإجمالي"]],
            "أرز مصري  65.00\nTax  5.00\nالإجمالي  70.00  Total",
            id="labels in two languages",
        ),
        pytest.param([["12.00", "Pepsi"], ["3", "4"]], "12.00  Pepsi\n3  4", id="no Arabic"),
    ],
)
def test_the_order_of_columns(rows, read):
    assert page(*rows).text == read


@seeded
@given(
    st.lists(
        st.lists(st.sampled_from(["أرز", "مصري", "شاي", "سكر أبيض"]), min_size=1, max_size=3), min_size=1, max_size=4
    ),
    st.decimals("0.01", "9999", places=2),
    st.booleans(),
)
def test_a_table_reads_the_same_from_either_side(names, amount, leftwards):
    rows = [[" ".join(name), "2", str(amount)] for name in names]
    assert page(*(row[:: -1 if leftwards else 1] for row in rows)).text == "\n".join(map("  ".join, rows))


def test_places_and_runners_up_follow_their_characters():
    text = on_paper("18.50 ", "شاي")
    spans = [(at / 9, (at + 1) / 9) for at in range(9)]
    [line] = from_boxes([TextBox(text, quad_of(0, 0, 90, 20), 0.9, spans, {1: [("3", 0.2)]})]).lines
    assert line.text == "شاي 18.50"
    assert [box[0] for box in line.chars] == [80, 70, 60, 50, 0, 10, 20, 30, 40]
    assert line.runners_up == {line.text.index("8"): [("3", 0.2)]}


def test_typed_presentation_forms_become_letters():
    assert from_text("\u202b\ufe8d\ufef9\ufe9f\ufee4\ufe8e\ufedf\ufef2\u202c  5.00").text == "الإجمالي  5.00"
