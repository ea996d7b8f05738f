"""From labelled receipts: the merchants, each with its branches' addresses."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from hybrid_kie.learning.labels import LabelledReceipt
from hybrid_kie.lexicon.products import key_of
from hybrid_kie.lexicon.profile import Merchant


def learn_merchants(receipts: Iterable[LabelledReceipt]) -> list[Merchant]:
    """The commonest first, as are a merchant's addresses."""
    by_merchant: dict[str, list[LabelledReceipt]] = defaultdict(list)
    for receipt in receipts:
        if key := key_of(receipt.values.get("merchant") or ""):
            by_merchant[key].append(receipt)
    return [
        Merchant(name=_usual(own, "merchant")[0], addresses=_usual(own, "address"))
        for own in sorted(by_merchant.values(), key=len, reverse=True)
    ]


def _usual(receipts: list[LabelledReceipt], field: str) -> list[str]:
    """The field's distinct values, each in its commonest spacing and punctuation."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for receipt in receipts:
        value = " ".join((receipt.values.get(field) or "").split())
        if key := key_of(value):
            spellings[key][value] += 1
    return [counts.most_common(1)[0][0] for counts in sorted(spellings.values(), key=Counter.total, reverse=True)]
