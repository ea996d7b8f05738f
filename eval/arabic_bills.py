"""Invented Egyptian and Gulf bills: the cells of each row in reading order, and the right answer."""

import datetime
import re
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from typing import Any, NamedTuple

from training.arabic.words import TO_INDIC


class Country(NamedTuple):
    town: str
    signs: tuple[str, ...]
    tax: int
    unit: Decimal
    dearest: int


COUNTRIES = [
    *3 * [Country("القاهرة", ("ج.م", "جنيه", "EGP"), 14, Decimal("0.01"), 180)],
    *2 * [Country("الرياض", ("ر.س", "ريال", "SAR"), 15, Decimal("0.01"), 60)],
    Country("دبي", ("د.إ", "درهم", "AED"), 5, Decimal("0.01"), 60),
    Country("الكويت", ("د.ك", "KWD"), 0, Decimal("0.001"), 5),
]
SHOPS = [
    "سوبر ماركت الأمانة", "أسواق الواحة", "مطعم بيت الشام", "هايبر النخيل", "تموينات البركة", "صيدلية الشفاء",
    "مخبز السنابل",
]  # fmt: skip
STREETS = ["شارع الجمهورية", "طريق الملك فهد", "شارع الخليج", "ميدان النصر", "شارع المطار"]
GOODS = [
    "حليب كامل الدسم 1 لتر", "أرز بسمتي 5 كجم", "زيت عباد الشمس", "سكر أبيض ناعم", "شاي أخضر 25 فتلة",
    "مكرونة قلم 400 جم", "جبنة رومي قديمة", "زبادي بالفراولة", "عصير مانجو 250 مل", "مياه غازية", "تونة قطع 185 جم",
    "صابون سائل للأيدي", "مسحوق غسيل", "معجون أسنان", "شامبو للأطفال", "خبز بر", "بيض أحمر 30 بيضة", "دجاج مشوي",
    "شاورما لحم", "سلطة خضراء", "شوربة عدس", "كبسة غنم", "فلافل بالطحينة", "قهوة عربية", "كنافة بالقشطة", "تمر خلاص",
    "عسل نحل جبلي", "بسكويت شوكولاتة", "فوط مطبخ", "بطارية قلم", "دقيق فاخر", "صلصة طماطم", "ملح طعام", "زيتون مخلل",
    "ورق ألومنيوم", "كيك إسفنجي", "مشروب Sprite", "شوكولاتة Galaxy", "Nescafe Gold", "Lays Salt",
]  # fmt: skip
WEIGHED = ["طماطم بلدي", "موز مستورد", "تفاح أحمر", "لحم مفروم", "خيار", "سمك بلطي", "برتقال"]
ENGLISH = ["L", "Ox", "Tea", "Rice", "Lemon", "Butter", "Chicken", "Biscuits"]  # by length
LABELS = {
    "name": ("Item", "الصنف", "البيان", "اسم الصنف"),
    "quantity": ("Qty", "الكمية", "العدد"),
    "price": ("Price", "السعر"),
    "amount": ("Total", "الإجمالي", "القيمة"),
    "date": ("Date", "التاريخ", "تاريخ الفاتورة"),
    "number": ("Invoice No", "رقم الفاتورة", "فاتورة رقم"),
    "subtotal": ("Subtotal", "المجموع الفرعي", "الإجمالي قبل الضريبة", "المجموع"),
    "discount": ("Discount", "الخصم", "خصم"),
    "tax": ("VAT", "ضريبة القيمة المضافة", "الضريبة"),
    "total": ("Total", "الإجمالي", "الاجمـــالى", "الصافي", "المطلوب", "المبلغ المستحق", "الإجمالي النهائي"),
    "cash": ("Cash", "نقدي", "المدفوع", "نقدا"),
    "card": ("Card", "فيزا", "بطاقة"),
    "change": ("Change", "الباقي", "المتبقي"),
}


class Bill(NamedTuple):
    rows: list[list[str]]
    """An empty row is a dashed line."""
    columns: int
    leftwards: bool
    receipt: dict[str, Any]


def make_bill(random: Random) -> Bill:
    country, leftwards = random.choice(COUNTRIES), random.random() < 0.8
    labelling = random.choices(["arabic", "both", "english"], [7, 3, 0] if leftwards else [1, 1, 2])[0]
    indic = labelling == "arabic" and random.random() < 0.5
    point, colon = random.choice("٫.,") if indic else ".", random.choice(["", ":"])
    columns = random.choice([["quantity", "price"], ["price", "quantity"], ["quantity", "price"], ["quantity"]])

    def digits(value: object) -> str:
        return str(value).translate(TO_INDIC).replace(".", point) if indic else str(value)

    def money(value: Decimal) -> Decimal:
        return value.quantize(country.unit, ROUND_HALF_UP)

    def labelled(key: str, value: str, rate: str = "") -> list[str]:
        english, arabic = LABELS[key][0], random.choice(LABELS[key][1:])
        if labelling == "both" and apart:
            return [arabic + rate, value, english]
        return [{"arabic": arabic, "english": english, "both": f"{arabic} {english}"}[labelling] + rate + colon, value]

    apart = random.random() < 0.4 and len(columns) == 2
    day = datetime.date(2021, 1, 1) + datetime.timedelta(random.randrange(2000))
    rows = [[random.choice(SHOPS)], [f"{random.choice(STREETS)} - {country.town}"], ["فاتورة ضريبية مبسطة"]]
    rows.append(labelled("number", digits(random.randint(100, 99999))))
    rows.append(labelled("date", digits(day.strftime(random.choice(["%d/%m/%Y", "%Y/%m/%d"])))))
    headings = [LABELS[key] for key in ("name", *columns, "amount")]
    rows += [[], [label[0] if labelling == "english" else random.choice(label[1:]) for label in headings]]
    items = []
    for name in random.sample(GOODS + WEIGHED, random.randint(2, 9)):
        price = money(Decimal(random.randint(4, 20 * country.dearest)) / 20)
        count = (
            Decimal(random.randint(200, 2500)).scaleb(-3) if name in WEIGHED else random.choice([1, 1, 1, 2, 2, 3, 5])
        )
        items.append({"name": digits(name), "total": money(count * price)})
        cells = {"quantity": count, "price": price}
        rows.append([digits(name), *(digits(cells[key]) for key in columns), digits(items[-1]["total"])])
    subtotal = sum(item["total"] for item in items)
    discount = money(subtotal / 10) * (random.random() < 0.2)
    tax = money((subtotal - discount) * country.tax / 100) * (random.random() < 0.6)
    total = subtotal - discount + tax
    rows += [[], *[labelled("subtotal", digits(subtotal))] * bool(discount or tax)]
    rows += [labelled("discount", digits(discount))] * bool(discount)
    rows += [labelled("tax", digits(tax), digits(f" {country.tax}%"))] * bool(tax)
    rows.append(labelled("total", digits(total) + random.choice(["", f" {random.choice(country.signs)}"])))
    if random.random() < 0.6:
        cash = money((total // 10 + 1) * 10)
        rows += [labelled("cash", digits(cash)), labelled("change", digits(cash - total))]
    elif random.random() < 0.6:
        rows.append(labelled("card", digits(total)))
    rows += [[], ["شكرا لزيارتكم"], [f"خدمة العملاء {digits(random.randint(15000, 19999))}"]]
    answer = {"date": str(day), "total": str(total), "items": [item | {"total": str(item["total"])} for item in items]}
    return Bill(rows, len(columns) + 2, leftwards, answer)


def in_english(bill: Bill) -> Bill:
    """The same bill from left to right, with its labels in English and an English word for each other Arabic one."""
    labels = {arabic: english for english, *others in LABELS.values() for arabic in others}
    either = re.compile("|".join([*sorted(labels, key=len, reverse=True), "[ء-ي]+"]))

    def translated(cell: str) -> str:
        cell = either.sub(lambda word: labels.get(word[0]) or ENGLISH[min(len(word[0]), len(ENGLISH)) - 1], cell)
        return cell.translate(str.maketrans("٠١٢٣٤٥٦٧٨٩٫", "0123456789."))

    return bill._replace(rows=[list(map(translated, row)) for row in bill.rows], leftwards=False)
