import pytest

from hybrid_kie import Extractor, learn
from hybrid_kie.learning import LabelledReceipt, Labels

NAME, ADDRESS = "Quillfeather Stores Ltd", "12 North Wharfside Road, Leeds LS1 4AB"
OFFICE = "Lot 7, Jalan Merbok Dua, 41150 Klang, Selangor"
KNOWN = [
    (NAME, ADDRESS),
    ("Zorba", None),
    ("Kedai Vexo", f"{OFFICE} 101-Ampang"),
    ("Kedai Vexo", f"{OFFICE} 225-Kajang Utara"),
]
PROFILE = learn(Labels(receipts=[LabelledReceipt(n, {"merchant": n, "address": a}) for n, a in KNOWN])).profile


def read(head, profile=PROFILE):
    return Extractor(llm="off", profile=profile).extract_text(
        f"{head}\n14/03/2026\nZorba  2.00\nTea  1.00\nTOTAL  3.00"
    )


@pytest.mark.parametrize(
    "head",
    [
        "Qui1lfeather Stores Ltd\n12 North Wharfside Road, Leeds LS1 4AB",
        "QUILLFEATHFR STORES LTD\nl2 North Wharfslde Road\nLeeds LS1 4AB",
        "Bargain Week Market\nQuillfeather Stores Ltd\n12 North Wharfside Road, Leeds LS1 4AB",
    ],
)
def test_a_known_merchant_corrects_the_reading(head):
    receipt = read(head).receipt
    assert (receipt.merchant, receipt.address) == (NAME, ADDRESS)


def test_the_correction_points_at_the_print():
    evidence = read("Quilfeather Stores Ltd").evidence["merchant"]
    assert (evidence.by, evidence.text, evidence.line) == ("lexicon", "Quilfeather Stores Ltd", 1)


@pytest.mark.parametrize(
    "head",
    [
        f"{NAME}\n14 North Wharfside Road, Leeds LS1 4AB",
        f"{NAME}\n112 North Wharfside Road, Leeds LS1 4AB",
        f"{NAME}\n12 South Wharfside Road, Leeds LS1 4AB",
        f"{NAME}\nUnit 3, 12 North Wharfside Road, Leeds LS1 4AB",
        f"{NAME}\n12 North Wharfside Road, Leeds LS7 4AB",
        f"{NAME}\n5 Mill Lane, York YO1 7HH",
        NAME,
        "Quillfeather Motors Ltd",
        "Zorba Express",
        "Corner Shop",
    ],
)
def test_another_branch_or_shop_is_left_alone(head):
    known, plain = read(head).receipt, read(head, None).receipt
    assert (known.merchant, known.address) == (plain.merchant, plain.address)


def test_a_new_branch_of_a_chain_keeps_its_own_line():
    assert read(f"Kedai Vexo\n{OFFICE}\n318-Rawang\nTel: 03-1234 5678").receipt.address == f"{OFFICE} 318-Rawang"
