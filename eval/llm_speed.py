"""Seconds a receipt for `--llm always`, beside stock outlines and Ollama on the same model and the same prompts.

    hybrid-kie ocr DATA/sroie/img -o ocr.jsonl
    python eval/llm_gguf.py smollm2 smollm2.gguf && ollama create smollm2 -f smollm2.Modelfile
    python eval/llm_speed.py ocr.jsonl results/ --ollama http://localhost:11434

Loading is not timed, nor is one first prompt that lets a system cache the examples. A stopped run goes on where it was.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import mean

from llm_common import read_documents, read_lines, resume

from hybrid_kie import Extractor
from hybrid_kie.llm import Reply, Request, TooLongError, load_model
from hybrid_kie.schema import Document, ModelError

SYSTEMS = ("hybrid-kie", "ollama", "outlines")
SPACING = {"whitespace_flexible": False, "key_separator": ": ", "item_separator": ", "}  # or a small model may loop


class Recorder:
    name = "recorder"

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        self.request = requests[0]
        raise ModelError("only the request is wanted")


def request_for(document: Document) -> Request:
    with suppress(ModelError):
        Extractor(llm="always", model=(recorder := Recorder())).extract(document)
    return recorder.request


def stock_outlines(name: str) -> Callable[[Request], str]:
    """In the precision that this processor runs best, and with the quicker of its two grammar engines."""
    import outlines
    from outlines.inputs import Chat
    from outlines.types import JsonSchema

    from hybrid_kie.llm.backends.weights import load_weights

    model = outlines.from_transformers(*load_weights(name, "none", "auto", trust_remote_code=False))

    def answer(request: Request) -> str:
        schema = JsonSchema(request.schema | {"x-guidance": SPACING})
        options = {"max_new_tokens": request.max_tokens, "do_sample": False, "backend": "llguidance"}
        return model(Chat(list(request.messages)), schema, **options)

    return answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ocr", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--ollama", default="http://localhost:11434")
    parser.add_argument("--model", default="smollm2")
    parser.add_argument("--count", type=int, default=2)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    given = parser.parse_args()
    given.results.mkdir(exist_ok=True)
    first, *documents = read_documents(given.ocr, given.count + 1)

    @cache
    def ready(system: str) -> Callable[[Request], str]:
        if system == "outlines":  # it keeps nothing between prompts
            return stock_outlines(given.model)
        model = load_model(given.model, server=given.ollama if system == "ollama" else None)
        with suppress(TooLongError):
            model.generate([replace(request_for(first), max_tokens=1) if system == "ollama" else request_for(first)])
        return lambda request: model.generate([request])[0].text

    def timed(system: str, document: Document) -> dict:
        answer, request = ready(system), request_for(document)
        start = time.perf_counter()
        reply = answer(request)
        return {"seconds": time.perf_counter() - start, "reply": json.loads(reply)}

    for system in given.systems:
        resume(given.results / f"{system}.jsonl", documents, lambda document, system=system: timed(system, document))
    ours = {record["source"]: record["seconds"] for record in read_lines(given.results / "hybrid-kie.jsonl")}
    for system in SYSTEMS:
        if records := [one for one in read_lines(given.results / f"{system}.jsonl") if one["source"] in ours]:
            seconds = mean(record["seconds"] for record in records)
            ratio = seconds / mean(ours[record["source"]] for record in records)
            print(f"{system}: {seconds:.1f} s a receipt over {len(records)}, {ratio:.1f} times ours")


if __name__ == "__main__":
    main()
