"""From any source to its Reading. A file's content decides how it is read, whatever its name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
from PIL import Image

from hybrid_kie.ocr import OcrEngine
from hybrid_kie.reading.images import image_pages, is_image, pixels_of
from hybrid_kie.reading.limits import MAX_PAGES, MAX_TEXT_BYTES, refuse_over
from hybrid_kie.reading.pdf import is_pdf, read_pdf
from hybrid_kie.reading.plain import from_saved, from_text
from hybrid_kie.reading.reading import Reading
from hybrid_kie.reading.scan import Picture, Scan, scan
from hybrid_kie.reading.source import IMAGE_SUFFIXES, Source, bytes_of, name_of
from hybrid_kie.schema import Document, Page, ReadError

_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*[{\[][\s{]*"')
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*(<!doctype|<html|<\?xml|\{\\rtf)", re.IGNORECASE)


def read(source: Source, engine: OcrEngine) -> Iterator[Reading]:
    """One Reading; or, from a file of saved OCR output, one for each of its documents. Raises `ReadError`."""
    name = name_of(source)
    if isinstance(source, Document):
        yield Reading(source.pages, engine, name, source.sha256)
    elif isinstance(source, Image.Image | np.ndarray):
        picture = Picture(np.ascontiguousarray(pixels_of(source)))
        yield Reading([scan(lambda: picture, engine)], engine, name, sha256(picture.pixels.data).hexdigest())
    elif _JSON.match(data := bytes_of(source)):
        for document in from_saved(data):
            yield Reading(document.pages, engine, document.source or name, document.sha256)
    else:
        yield Reading(_pages(data, name, engine), engine, name, sha256(data).hexdigest())


def read_photos(sources: Iterable[Source], engine: OcrEngine) -> Reading:
    """Overlapping photos of one long receipt, from top to bottom. Each becomes a page, less what it repeats."""
    photos = list(sources)
    if not photos:
        raise ReadError("no photos were given")
    refuse_over(MAX_PAGES, len(photos), "photos")
    readings: list[Reading] = []
    for number, photo in enumerate(photos, 1):
        try:
            readings += read(photo, engine)
        except ReadError as error:
            raise ReadError(f"{name_of(photo) or f'photo {number}'}: {error}") from error
    digest = sha256("".join(reading.document.sha256 or "" for reading in readings).encode()).hexdigest()
    parts = [part for reading in readings for part in reading.parts]
    return Reading(parts, engine, readings[0].document.source, digest, overlapping=True)


def _pages(data: bytes, name: str | None, engine: OcrEngine) -> Sequence[Page | Scan]:
    if is_image(data):
        return [scan(decode, engine) for decode in image_pages(data)]
    if is_pdf(data):
        return read_pdf(data, engine)
    suffix = Path(name or "").suffix.lower()
    if _MARKUP.match(data):
        raise ReadError("the file holds a web page, XML or rich text: save it as a PDF or as plain text")
    if suffix in IMAGE_SUFFIXES or suffix == ".pdf":
        raise ReadError(f"the file is named {suffix}, but it holds no image or PDF")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ReadError("the file is not an image, a PDF or UTF-8 text; if it is text, save it as UTF-8") from error
    if "\0" in text:
        raise ReadError("the file is not an image, a PDF or UTF-8 text; if it is text, save it as UTF-8")
    refuse_over(MAX_TEXT_BYTES, len(data), "bytes of text")
    return from_text(text).pages
