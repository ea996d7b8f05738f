"""Word lists: loading, folding and fuzzy matching."""

from collections.abc import Sequence
from pathlib import Path

from hybrid_kie.lexicon import products, vocabulary
from hybrid_kie.lexicon.files import read_sections


def load_lexicons(extra: Sequence[str | Path] = ()) -> tuple[vocabulary.Vocabulary, products.Products]:
    """The shipped lexicons together with a user's files and folders."""
    paths = tuple(map(Path, [extra] if isinstance(extra, str | Path) else extra))
    known = {*vocabulary.SECTIONS, *products.SECTIONS}
    for heading, entries in read_sections(paths).items():
        if heading.partition(":")[0].strip() not in known:
            raise entries[0].error(f"[{heading}] is no section; use one of {', '.join(sorted(known))}")
    return vocabulary.Vocabulary.load(paths), products.Products.load(paths)
