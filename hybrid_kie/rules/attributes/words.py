"""What a name's words say: brand, category, container and size, and the name written out."""

from collections.abc import Mapping

from hybrid_kie.lexicon.products import Products, Term
from hybrid_kie.rules.attributes.tokens import Token

_BRAND_RANK, _PRODUCT_RANK, _CONFIRMED_RANK = 100, 200, 300


def product_words(products: Products, tokens: list[Token]) -> list[tuple[Token, Term]]:
    return [(token, term) for token in tokens if (term := products.categories.get(token.reading.key))]


def is_grocery(products: Products, tokens: list[Token]) -> bool:
    """The line names a product or a brand that is sold in packs, and nothing that is not."""
    named = {term.name for _, term in product_words(products, tokens)}
    brands = (products.brands.get(token.reading.key) for token in tokens if not token.reading.loose)
    named |= {brand.remark for brand in brands if brand and not brand.doubtful}
    return bool(named - products.not_groceries)


def find_brand(products: Products, tokens: list[Token], packed: bool) -> tuple[Token, Term] | None:
    """The first listed brand; failing that, the first doubtful one that the rest of the line supports."""
    listed = [(t, brand) for t in tokens if t.kind == "w" and (brand := products.brands.get(t.reading.key))]
    for token, brand in listed:
        if not (brand.doubtful or token.reading.loose or _is_plain(products, token)):
            return token, brand
    return next((pair for pair in listed if _is_supported(products, *pair, tokens, packed)), None)


def _is_plain(products: Products, token: Token) -> bool:
    """The brand is spelt like a listed word. A user's own brand overrules a shipped word."""
    word = products.words.get(token.reading.key) or products.sizes.get(token.reading.key)
    return word is not None and (products.brands[token.reading.key].shipped or not word.shipped)


def _is_supported(products: Products, token: Token, brand: Term, tokens: list[Token], packed: bool) -> bool:
    """A product of the brand's own kind supports it, and for most spellings so does any packed grocery."""
    named = {term.name for other, term in product_words(products, tokens) if other is not token}
    groceries, loose = bool(named - products.not_groceries), token.reading.loose
    if _is_plain(products, token):
        return token is tokens[0] and not loose and brand.remark in named
    if token.reading.correction:  # a shop's initials for its own brand
        return token is tokens[0] and groceries
    return brand.remark in named or (packed and groceries and (len(token.key) > 5 or not loose))


def brand_as_printed(name: str, brand: tuple[Token, Term] | None) -> tuple[str, tuple[int, int]] | None:
    """The brand in the line's own script and spelling, but in its proper case, and written out if it is short."""
    if not brand:
        return None
    token, term = brand
    printed = name[token.start : token.end]
    proper = token.reading.correction or printed.lower() == term.spelling.lower()
    return term.spelling if proper else printed, (token.start, token.end)


def find_category(products: Products, tokens: list[Token], brand: tuple[Token, Term] | None) -> str | None:
    """The product word that is no mere flavour, in the place where its language puts the product."""
    usual = brand[1].remark if brand else ""
    choices: list[tuple[float, int, str]] = [(_BRAND_RANK, 0, usual)] if usual else []
    for token, term in product_words(products, tokens):
        if token.kind != "_" and not (brand and token is brand[0]):
            rank = _CONFIRMED_RANK if term.name == usual else float(products.ranks.get(term.name, _PRODUCT_RANK))
            choices.append((rank, -token.start if term.remark else token.start, term.name))
    return max(choices)[2] if choices else None


def find_term(terms: Mapping[str, Term], tokens: list[Token], grocery: bool) -> tuple[str, tuple[int, int]] | None:
    for token in tokens:
        term = terms.get(token.key) or terms.get(token.reading.key)
        if term and (grocery or not term.doubtful):
            return term.name, (token.start, token.end)
    return None


def expand(name: str, tokens: list[Token], brand: tuple[Token, Term] | None, grocery: bool) -> str:
    """The name with short forms written out and misreads corrected. One in capitals then turns to small letters."""
    changes: dict[tuple[int, int], str] = {}
    for token in tokens:
        cut_off = token.end == len(name) or name[token.end] == "."
        sure = token.kind == "w" and (grocery or not token.reading.loose)
        if sure and (word := token.reading.correction or (cut_off and token.reading.completion)):
            titled = name[token.start].isupper() and not name.isupper()
            end = token.end + (name[token.end : token.end + 2].rstrip() == ".")
            changes[token.start, end] = word[0].upper() + word[1:] if titled else word
    if not changes:
        return name
    if brand and not brand[0].reading.loose and not brand[0].reading.correction:
        changes[brand[0].start, brand[0].end] = brand[1].spelling
    parts, done = [], 0
    for (start, end), word in [*sorted(changes.items()), ((len(name), len(name)), "")]:
        parts += [name[done:start].lower() if name.isupper() else name[done:start], word]
        done = end
    return "".join(parts)
