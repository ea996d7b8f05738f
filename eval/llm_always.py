"""How well `--llm always` fills SROIE's four fields, as a Receipt or as a user's own schema.

    hybrid-kie ocr DATA/sroie/img -o ocr.jsonl
    python eval/llm_always.py ocr.jsonl DATA/sroie/gold.jsonl results.jsonl [--own-schema]

A run that was stopped goes on where it was.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from statistics import mean

from llm_common import FIELDS, Sroie, is_right, read_documents, read_gold, resume

from hybrid_kie import Extractor
from hybrid_kie.schema import Receipt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("ocr", "gold", "results"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--own-schema", action="store_true")
    parser.add_argument("--raw", action="store_true")
    parser.add_argument("--model", default="smollm2")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--offset", type=int, default=2, help="another offset is another sample")
    given = parser.parse_args()
    schema = Sroie if given.own_schema else Receipt
    extractor = Extractor(llm="always", schema=schema, model=given.model, raw=given.raw, keep_reply=True)
    documents = read_documents(given.ocr, given.count, given.offset)
    results = resume(given.results, documents, lambda one: next(extractor.extract_many([one])).model_dump(mode="json"))
    print(json.dumps(score(results, read_gold(given.gold)), indent=2))


def score(results: list[dict], gold: dict[str, dict]) -> dict[str, float]:
    right: Counter[str] = Counter()
    counted = 0
    for result in results:
        wanted, got = gold[Path(result["source"]).name], result["receipt"] or {}
        got = {"merchant": got.get("company")} | got
        for field in FIELDS:
            if field in wanted:
                right[field] += is_right(field, wanted[field], got.get(field))
                counted += 1 + (got.get(field) is not None)
    uses = [result["llm"] for result in results if result["llm"]]
    figures = {"documents": len(results), "valid": len(uses), "sroie_f1": 2 * right.total() / counted}
    figures |= {field: right[field] / len(results) for field in FIELDS}
    figures |= {name: mean(use[name] for use in uses) for name in ("seconds", "requests", "reply_tokens")}
    return {name: round(figure, 3) for name, figure in figures.items()}


if __name__ == "__main__":
    main()
