"""Reading the next files while the caller works on this one, so that decoding and rules leave no core idle."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

from hybrid_kie.ocr import OcrEngine
from hybrid_kie.reading.files import read
from hybrid_kie.reading.reading import Reading
from hybrid_kie.reading.source import Source

AHEAD = 2


def read_ahead(sources: Iterable[Source], engine: OcrEngine) -> Iterator[tuple[Source, Iterator[Reading]]]:
    """Each source, in order, with what `read` gives for it. Its errors are raised from those readings."""
    waiting: deque[tuple[Source, Iterator[Reading]]] = deque()
    threads = ThreadPoolExecutor(AHEAD, "hybrid-kie-read")
    try:
        for source in sources:
            readings = read(source, engine)
            # A file object or an array may be closed or refilled as soon as we ask for the next source.
            lasting = isinstance(source, str | os.PathLike | bytes)
            if lasting:
                readings = _resumed(threads.submit(list, islice(readings, 1)), readings)
            waiting.append((source, readings))
            while len(waiting) > (AHEAD if lasting else 0):
                yield waiting.popleft()
        yield from waiting
    finally:
        threads.shutdown(wait=False)


def _resumed(first: Future[list[Reading]], rest: Iterator[Reading]) -> Iterator[Reading]:
    yield from first.result()
    yield from rest
