"""A PDF's pages: their own text where it can be trusted, and otherwise their pixels."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from hybrid_kie.ocr import OcrEngine
from hybrid_kie.reading.limits import MAX_PAGES, refuse_over
from hybrid_kie.reading.scan import Decoder, Picture, Scan, scan
from hybrid_kie.reading.text_layer import images_on, read_text_layer
from hybrid_kie.schema import Page, ReadError

DPI = 200
RENDER_PIXELS = 16_000_000  # some scanners write one point for each pixel

_PDFIUM = threading.Lock()  # the library is not thread-safe, even across documents


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def read_pdf(data: bytes, engine: OcrEngine) -> list[Page | Scan]:
    with _opened(data) as pdf:
        refuse_over(MAX_PAGES, len(pdf), "pages")
        layers = []
        for number in range(len(pdf)):
            with closing(pdf[number]) as page:
                layers.append((read_text_layer(page), _zoom(page)))
    return [layer or scan(_renderer(data, n, zoom), engine) for n, (layer, zoom) in enumerate(layers)]


def _zoom(page: pdfium.PdfPage) -> float:
    """Pixels for each point: enough to lose nothing of the page's largest image."""
    pixels, area = max(images_on(page), default=(0, 0))
    return min(
        max(DPI / 72, math.sqrt(pixels / max(area, 1))), math.sqrt(RENDER_PIXELS / max(math.prod(page.get_size()), 1))
    )


def _renderer(data: bytes, number: int, zoom: float) -> Decoder:
    def render() -> Picture:
        with _opened(data) as pdf, closing(pdf[number].render(zoom, rev_byteorder=True)) as bitmap:
            return Picture(np.array(bitmap.to_numpy()[..., :3]), 1 / zoom)

    return render


@contextmanager
def _opened(data: bytes) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as pdf:
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise ReadError("the PDF is password-protected: save a copy without the password") from error
            raise ReadError("the PDF is cut off or damaged, or has no pages") from error
