"""The stages in order: read, apply the rules, read suspect lines again, and ask the language model."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from hybrid_kie.checks import status_of
from hybrid_kie.lexicon import load_lexicons
from hybrid_kie.lexicon.profile import Profile
from hybrid_kie.llm import LlmSettings, LlmStage, SchemaSpec, load_schema
from hybrid_kie.llm.settings import Mode
from hybrid_kie.ocr import OcrEngine, load_engine
from hybrid_kie.reading import Reading, Source, from_text, name_of, read, read_ahead, read_photos
from hybrid_kie.reading.folders import files_in
from hybrid_kie.rules import Rules
from hybrid_kie.rules.attributes import ItemParser
from hybrid_kie.rules.cards import mask_cards, without_cards
from hybrid_kie.rules.merchants import apply_profile
from hybrid_kie.rules.pages import first_of_several, only_page
from hybrid_kie.rules.region import parse_locale
from hybrid_kie.rules.rereading import is_better, note_rereading
from hybrid_kie.schema import Document, Extraction, HybridKieError, Item, ReadError, Receipt, Result, SettingsError

_ITEM_BATCH = 64
_shared_engine = cache(load_engine)


class Extractor:
    """Reads receipts. Models load on first need, so make one and keep it; threads may share it.

    `llm_settings` are the fields of `hybrid_kie.llm.LlmSettings`, such as `model` and `shots`.
    """

    def __init__(
        self,
        *,
        llm: Mode = "auto",
        schema: SchemaSpec = Receipt,
        ocr: str | Path | OcrEngine = "ppocr",
        locale: str | None = None,
        profile: str | Path | Profile | None = None,
        lexicons: Sequence[str | Path] = (),
        per_page: bool = False,
        **llm_settings: Any,
    ) -> None:
        self.schema, self.per_page = load_schema(schema), per_page
        self.engine = _shared_engine(ocr) if isinstance(ocr, str | Path) else ocr
        self.profile = Profile.load(profile) if isinstance(profile, str | Path) else profile
        vocabulary, products = load_lexicons(lexicons)
        parser = ItemParser(products, self.profile)
        self._rules = Rules(vocabulary, parser, parse_locale(locale) if locale else None)
        examples = (self.profile.receipt_examples, self.profile.item_examples) if self.profile else ((), ())
        settings = LlmSettings(mode=llm, **llm_settings)
        self._llm = LlmStage(settings, self.schema, *examples, locale=locale, parser=parser)

    def extract(self, source: Source) -> Result[Any]:
        """The one receipt in a path, bytes, file object, image, array or Document. Raises ReadError."""
        results = list(islice(self._results(source), 2))
        if len(results) != 1:
            raise ReadError("the input holds several receipts: read it with extract_many")
        return results[0]

    def extract_text(self, text: str) -> Result[Any]:
        return self.extract(from_text(text))

    def extract_photos(self, photos: Iterable[Source]) -> Result[Any]:
        """One long receipt from overlapping photos, top first."""
        return self._extract(read_photos(files_in(photos), self.engine), joined=True)

    def extract_many(self, sources: Iterable[Source] | str | Path) -> Iterator[Result[Any]]:
        """A result for each receipt in the sources and folders, in order. What cannot be read is `failed`."""
        for source, readings in read_ahead(files_in(sources), self.engine):
            yield from self._results_or_failures(source, readings)

    def parse_items(self, lines: Iterable[str]) -> Iterator[Item]:
        """An Item for each line, in order."""
        remaining = map(mask_cards, lines.splitlines() if isinstance(lines, str) else lines)
        while batch := list(islice(remaining, _ITEM_BATCH)):
            yield from self._llm.fill_items(batch, [self._rules.parser.parse(line) for line in batch])

    def _results(self, source: Source) -> Iterator[Result[Any]]:
        for reading in read(source, self.engine):
            for page in self._pages(reading.document):
                yield self._extract(reading, page)

    def _results_or_failures(self, source: Source, readings: Iterator[Reading]) -> Iterator[Result[Any]]:
        try:
            for reading in readings:
                document = reading.document
                for page in self._pages(document):
                    try:
                        yield self._extract(reading, page)
                    except Exception as error:
                        yield _failure(error, source=document.source, sha256=document.sha256, page=page)
        except Exception as error:
            yield _failure(error, source=name_of(source))

    def _pages(self, document: Document) -> Sequence[int | None]:
        """The page of each receipt in the document, or None for all its pages together."""
        printed = [number for number, page in enumerate(document.pages, 1) if page.lines]
        return printed if self.per_page and printed else [None]

    def _extract(self, reading: Reading, page: int | None = None, joined: bool = False) -> Result[Any]:
        if not reading.document.lines:
            raise ReadError("no text was found in it")
        document, draft = without_cards(only_page(reading.document, page)), None
        if issubclass(self.schema, Receipt):
            document, draft = self._apply_rules(document, reading, page, joined)
            if self.profile:
                apply_profile(document, draft, self.profile)
        extraction = self._llm.refine(document, draft)
        return Result[Any](
            source=document.source,
            sha256=document.sha256,
            page=page,
            status=status_of(extraction.checks),
            receipt=extraction.receipt,
            evidence=extraction.evidence,
            checks=extraction.checks,
            llm=extraction.llm,
        )

    def _apply_rules(
        self, document: Document, reading: Reading, page: int | None, joined: bool
    ) -> tuple[Document, Extraction]:
        """The rules' answer and the text that it rests on. A second reading stands only if it adds up."""
        draft = self._rules.apply(document)
        if not joined and (first := first_of_several(document, draft, self._rules.apply)):
            return first
        skipped = sum(len(earlier.lines) for earlier in reading.document.pages[: (page or 1) - 1])
        for again in reading.reread([skipped + line for line in draft.suspects]) if draft.suspects else ():
            second = self._rules.apply(again := without_cards(only_page(again, page)))
            if is_better(second, draft):
                note_rereading(second, again, document)
                return again, second
        return document, draft


def _failure(error: Exception, **where: Any) -> Result[Any]:
    """One input's failure, even a fault of ours, must not stop the others. A wrong setting would fail them all."""
    if isinstance(error, SettingsError):
        raise error
    cause = str(error) if isinstance(error, HybridKieError) else f"unexpected {type(error).__name__}: {error}"
    return Result(status="failed", error=cause, **where)


def extract(source: Source, **options: Any) -> Result[Any]:
    """One receipt, with the options of `Extractor`."""
    return Extractor(**options).extract(source)


def parse_item(text: str, **options: Any) -> Item:
    """One item line, such as "Heinz Ketchup 2x570g 7.98", with the options of `Extractor`."""
    return next((Extractor(**options) if options else _plain_extractor()).parse_items([text]))


_plain_extractor = cache(Extractor)
