"""Egyptian and Gulf wording, from text."""

import pytest

from hybrid_kie import Extractor
from hybrid_kie.reading import from_boxes

ITEMS = "مطعم الريف\nشاورما لحم  2  30.00  60.00\nعصير مانجو  40.00\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "خدمة 12%  12.00\nض.ق.م 14%  15.68\nالمطلوب  127.68 ج.م",
            {"service": "12.00", "tax": "15.68", "currency": "EGP"},
        ),
        ("الاجمالى  100.00\nالخصم  10.00\nالصافى بعد الخصم  90.00", {"discount": "10.00", "total": "90.00"}),
        (
            "الإجمالي الخاضع للضريبة  100.00\nمجموع ضريبة القيمة المضافة  15.00\nإجمالي المبلغ المستحق  115.00 ر.س",
            {"subtotal": "100.00", "tax": "15.00", "total": "115.00", "currency": "SAR"},
        ),
        (
            "الإجمالي غير شامل الضريبة  100.00\nالضريبة  5.00\nالإجمالي شامل الضريبة  105.00 د.إ",
            {"tax": "5.00", "total": "105.00", "currency": "AED"},
        ),
        (
            "الإجمالي  100.00  Total\nنقدا  200.00  Cash\nالباقي  100.00  Change",
            {"total": "100.00", "change": "100.00"},
        ),
        (
            "Total / الإجمالي  ١٠٠٫٠٠\nمدى  ١٠٠٫٠٠\nخدمة العملاء ١٩٩٩١",
            {"total": "100.00", "service": None},
        ),
    ],
)
def test_summaries(text, expected):
    result = Extractor(llm="off").extract_text(ITEMS + text)
    receipt = result.receipt.model_dump(mode="json")
    assert (result.status, len(receipt["items"])) == ("verified", 2)
    assert {field: receipt[field] for field in expected} == expected


def test_an_address_without_a_number():
    receipt = (
        Extractor(llm="off").extract_text("أسواق الواحة\nطريق الملك فهد - الرياض\nتمر  9.00\nالمجموع  9.00").receipt
    )
    assert (receipt.merchant, receipt.address, receipt.currency) == ("أسواق الواحة", "طريق الملك فهد - الرياض", "SAR")


def test_a_quantity_with_three_decimals_is_no_price_with_a_tax_mark():
    rows = [("شاي ناعم", "7.00", "1.000"), ("سكر أبيض", "15.00", "1.000"), ("الإجمالي", "22.00")]
    cells = [(cell, 600 - 250 * x, 40 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    result = Extractor(llm="off").extract(from_boxes((cell, (x, y, x + 70, y + 20)) for cell, x, y in cells))
    assert (result.status, [str(item.total) for item in result.receipt.items]) == ("verified", ["7.00", "15.00"])
