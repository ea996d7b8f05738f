"""From any source to its Document. A file's content decides how it is read, whatever its name."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from hybrid_kie.ocr import OcrEngine
from hybrid_kie.reading.images import image_pages, is_image, pixels_of
from hybrid_kie.reading.pdf import is_pdf, read_pdf
from hybrid_kie.reading.plain import from_text
from hybrid_kie.reading.scan import Scan, scan
from hybrid_kie.reading.source import IMAGE_SUFFIXES, Source, bytes_of, name_of
from hybrid_kie.schema import Document, Page, ReadError


class Reading:
    def __init__(self, document: Document) -> None:
        self.document = document

    def reread(self, lines: Sequence[int]) -> Iterator[Document]:
        yield from ()


def read(source: Source, engine: OcrEngine) -> Iterator[Reading]:
    if isinstance(source, Document):
        yield Reading(source)
        return
    if isinstance(source, Image.Image | np.ndarray):
        pixels = pixels_of(source)
        data, pages = pixels.tobytes(), [scan(lambda: pixels, engine)]
    elif is_image(data := bytes_of(source)):
        pages = [scan(decode, engine) for decode in image_pages(data)]
    elif is_pdf(data):
        pages = read_pdf(data, engine)
    elif data.startswith(b"{"):
        yield from (Reading(Document.model_validate_json(line)) for line in data.splitlines())
        return
    else:
        pages = from_text(data.decode("utf-8-sig")).pages
    yield Reading(
        Document(
            source=name_of(source),
            sha256=hashlib.sha256(data).hexdigest(),
            pages=[p.page if isinstance(p, Scan) else p for p in pages],
        )
    )


def read_photos(sources: Iterable[Source], engine: OcrEngine) -> Reading:
    return Reading(
        Document(pages=[page for source in sources for r in read(source, engine) for page in r.document.pages])
    )
