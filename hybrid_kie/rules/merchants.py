"""A merchant that the profile knows corrects the name and address that the rules chose."""

from rapidfuzz import fuzz, process

from hybrid_kie.lexicon.products import key_of
from hybrid_kie.lexicon.profile import Profile
from hybrid_kie.schema import Document, Extraction, Receipt


def apply_profile(document: Document, extraction: Extraction[Receipt], profile: Profile) -> None:
    names = [merchant.name for merchant in profile.merchants]
    read = extraction.receipt.merchant
    if read and (best := process.extractOne(read, names, scorer=fuzz.ratio, processor=key_of, score_cutoff=90)):
        extraction.receipt.merchant = best[0]
