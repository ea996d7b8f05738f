"""OCR and rules together, against RapidOCR's defaults doing OCR alone: time, memory and word F1 in one run.

    python eval/ocr_speed.py FOLDER [--count 30]

FOLDER holds `gold-text.jsonl`, with a `{"source": "img/000.jpg", "text": "..."}` on each line, and the images
that it names. Each side runs in a process of its own and is timed after it has loaded its models. RapidOCR needs
`pip install onnxruntime`.
"""

import argparse
import json
import multiprocessing
import os
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

WARM_UP = Path(__file__).parents[1] / "examples" / "receipt.jpg"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    texts: list[str]


def rapidocr(paths: list[Path]) -> Run:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error"})
    engine(WARM_UP)
    start = time.perf_counter()
    texts = [" ".join(engine(path).txts or ()) for path in paths]
    return Run(time.perf_counter() - start, peak_megabytes(), texts)


def hybrid_kie(paths: list[Path]) -> Run:
    from hybrid_kie import Extractor
    from hybrid_kie.reading import read

    extractor = Extractor(llm="off")
    extractor.extract(WARM_UP)
    start = time.perf_counter()
    results = list(extractor.extract_many(paths))
    seconds, megabytes = time.perf_counter() - start, peak_megabytes()
    if failed := [f"{result.source}: {result.error}" for result in results if result.status == "failed"]:
        raise SystemExit("\n".join(failed))
    # A result does not carry the page's whole text, so that is read again, off the clock.
    return Run(seconds, megabytes, [next(read(path, extractor.engine)).document.text for path in paths])


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def word_f1(gold: list[str], texts: list[str]) -> float:
    """SROIE's task 2: each receipt's words as a multiset, whatever their order and case."""
    right = count = 0
    for pair in zip(gold, texts, strict=True):
        wanted, got = (Counter(text.upper().split()) for text in pair)
        right += (wanted & got).total()
        count += wanted.total() + got.total()
    return 2 * right / count


def alone(side: Callable[[list[Path]], Run], paths: list[Path]) -> Run:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(side, paths).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=30, help="how many images, evenly spread over the set")
    options = parser.parse_args()
    labels = options.folder / "gold-text.jsonl"
    if not labels.is_file() or options.count < 1:
        parser.error(f"expected {labels} and a count of at least 1")
    records = [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]
    records = [record for record in records if (options.folder / record["source"]).exists()]
    if not records:
        parser.error(f"none of the images in {labels} is there")
    records = records[:: max(len(records) // options.count, 1)][: options.count]
    paths, gold = [options.folder / record["source"] for record in records], [record["text"] for record in records]

    theirs, ours = alone(rapidocr, paths), alone(hybrid_kie, paths)
    print(f"{len(paths)} images, {os.cpu_count()} cores\n{'':28}s/receipt  word F1  peak MB")
    for name, run in (("RapidOCR, OCR alone", theirs), ("hybrid-kie, OCR and rules", ours)):
        print(f"{name:28}{run.seconds / len(paths):9.2f}{word_f1(gold, run.texts):9.3f}{run.megabytes:9.0f}")
    print(f"{theirs.seconds / ours.seconds:.2f} times as fast")


if __name__ == "__main__":
    main()
