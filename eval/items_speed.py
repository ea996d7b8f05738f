"""Item lines a second, with the shipped lexicons and with 100,000 more brands, through the API and the command.

python eval/items_speed.py LINES [--profile DIR]
"""

import argparse
import os
import random
import shutil
import string
import subprocess
import tempfile
from pathlib import Path

from hybrid_kie import Extractor
from hybrid_kie.learning.tables import read_item_lines


def processor_time() -> float:
    """Of this process and its finished children, so that other work on the machine counts for little."""
    return sum(os.times()[:4])


def write_large_lexicon(file: Path, entries: int = 100_000) -> None:
    """Made-up brands, half in Latin letters and half in Arabic."""
    draw, alphabets = random.Random(0), (string.ascii_lowercase, "ابتجحخدرزسشصطعفقكلمنهوي")
    brands = ("".join(draw.choices(alphabets[n % 2], k=draw.randint(5, 12))) for n in range(entries))
    file.write_text("\n".join(["[brands]", *brands]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=Path)
    parser.add_argument("--profile")
    options = parser.parse_args()
    lines = read_item_lines(options.lines)
    with tempfile.TemporaryDirectory() as folder:
        write_large_lexicon(large := Path(folder, "brands.txt"))
        cases = {"shipped lexicons": ([], None), "100,000 more brands": ([large], None)}
        cases |= {"a profile": ([], options.profile)} if options.profile else {}
        print(f"| {len(lines):,} lines with | load, s | lines a second | whole command, s |\n|---|---|---|---|")
        for name, (lexicons, profile) in cases.items():
            start = processor_time()
            extractor = Extractor(llm="off", lexicons=lexicons, profile=profile)
            loaded = processor_time()
            count = sum(1 for _ in extractor.parse_items(lines))
            parsed = processor_time()
            flags = [f"--lexicon={file}" for file in lexicons] + [f"--profile={profile}"] * bool(profile)
            command = [shutil.which("hybrid-kie"), "items", options.lines, "--llm=off", *flags]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            whole = processor_time() - parsed
            print(f"| {name} | {loaded - start:.2f} | {count / (parsed - loaded):,.0f} | {whole:.1f} |")


if __name__ == "__main__":
    main()
