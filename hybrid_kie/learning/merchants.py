"""From labelled receipts: the merchants, each with its branches' addresses."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise, takewhile

from rapidfuzz import fuzz

from hybrid_kie.learning.labels import LabelledReceipt
from hybrid_kie.lexicon.products import key_of
from hybrid_kie.lexicon.profile import Merchant

_OFFICE_WORDS = 6


def learn_merchants(receipts: Iterable[LabelledReceipt]) -> list[Merchant]:
    """The commonest first, as are a merchant's addresses."""
    by_merchant: dict[str, list[LabelledReceipt]] = defaultdict(list)
    for receipt in receipts:
        if key := key_of(receipt.values.get("merchant") or ""):
            by_merchant[key].append(receipt)
    merchants = []
    for own in sorted(by_merchant.values(), key=len, reverse=True):
        addresses = _usual(own, "address")
        merchants.append(
            Merchant(name=_usual(own, "merchant")[0], addresses=addresses, head_offices=_offices(addresses))
        )
    return merchants


def _offices(addresses: list[str]) -> list[str]:
    """Long beginnings that two addresses share before they go quite different ways."""
    offices = []
    for one, other in pairwise(sorted(address.split() for address in addresses)):
        shared = [word for word, _ in takewhile(lambda words: words[0] == words[1], zip(one, other, strict=False))]
        ends = [" ".join(words[len(shared) :]) for words in (one, other)]
        if len(shared) >= _OFFICE_WORDS and all(ends) and fuzz.ratio(*ends) < 50:
            offices.append(" ".join(shared))
    return list(dict.fromkeys(offices))


def _usual(receipts: list[LabelledReceipt], field: str) -> list[str]:
    """The field's distinct values, each in its commonest spacing and punctuation."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for receipt in receipts:
        value = " ".join((receipt.values.get(field) or "").split())
        if key := key_of(value):
            spellings[key][value] += 1
    return [counts.most_common(1)[0][0] for counts in sorted(spellings.values(), key=Counter.total, reverse=True)]
