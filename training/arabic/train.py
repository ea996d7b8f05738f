"""Train the recogniser: python -m training.arabic.train CHECKPOINT --fonts FOLDER...

Run it again to resume. The lines of a round depend only on the seed and the round's number.
"""

import argparse
import math
import time
from pathlib import Path

import cv2
import torch
from torch import Tensor
from torch.nn.functional import ctc_loss
from torch.utils.data import DataLoader, Dataset

from training.arabic.damage import Grey
from training.arabic.fonts import ARABIC, LATIN, Fonts
from training.arabic.lines import Lines
from training.arabic.muon import Muon
from training.arabic.network import ALPHABET, Network
from training.arabic.words import DICTIONARY, Words

BATCHES, BATCH = 16, 32  # a round is 16 batches of 32 lines
RATE, WARM_UP, COOLING = 3e-3, 4, 0.5  # the peak; rounds to reach it; the share of all rounds in which it falls to 0
CLASS_OF = {char: index for index, char in enumerate(ALPHABET)}


class Rounds(Dataset):
    def __init__(self, lines: Lines, seed: int) -> None:
        self._lines, self._seed = lines, seed

    def __getitem__(self, number: int) -> list[tuple[Grey, list[str]]]:
        longest = min(4 + number // 10, 14)  # CTC finds its footing sooner on short lines
        return self._lines.batches(self._seed << 32 | number, BATCHES, BATCH, longest)


def train(checkpoint: Path, lines: Lines, rounds: int, seed: int, minutes: float = math.inf) -> None:
    torch.manual_seed(seed)
    network = Network().to(memory_format=torch.channels_last)
    hidden = [p for p in [*network.shapes[1:].parameters(), *network.context.parameters()] if p.ndim > 1]
    rest = [p for p in network.parameters() if all(p is not matrix for matrix in hidden)]
    optimisers = [Muon(hidden, RATE, weight_decay=0.05), torch.optim.AdamW(rest, RATE, weight_decay=0.01)]
    parts, done = [network, *optimisers], 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    loader = DataLoader(Rounds(lines, seed), batch_size=None, sampler=range(done, rounds), num_workers=1)
    started = time.monotonic()
    for number, batches in enumerate(loader, done + 1):
        time_left = max(1 - (time.monotonic() - started) / (60 * minutes), 0)
        rate = RATE * min(number / WARM_UP, (rounds + 1 - number) / (COOLING * rounds), time_left)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
        losses = [_learn(network, optimisers, strips, labels) for strips, labels in batches]
        print(f"{time.strftime('%X')} round {number} of {rounds}: loss {sum(losses) / len(losses):.3f}", flush=True)
        torch.save([number, *(part.state_dict() for part in parts)], partial := checkpoint.with_suffix(".part"))
        partial.replace(checkpoint)
        if not time_left:
            break


def _learn(network: Network, optimisers: list[torch.optim.Optimizer], strips: Tensor, labels: list[str]) -> float:
    """One step. Returns the loss for each character."""
    targets = torch.tensor([CLASS_OF[char] for label in labels for char in label])
    lengths = [len(label) for label in labels]
    loss, blind_loss = (
        ctc_loss(s.log_softmax(2), targets, [len(s)] * len(labels), lengths, reduction="sum", zero_infinity=True)
        for s in network(strips[:, None] / 127.5 - 1)
    )
    network.zero_grad()
    ((loss + 0.3 * blind_loss) / (10 * len(labels))).backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
    for optimiser in optimisers:
        optimiser.step()
    return loss.item() / len(targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--fonts", type=Path, nargs="+", required=True, help="folders to search for the fonts")
    parser.add_argument("--dictionary", type=Path, default=DICTIONARY)
    parser.add_argument("--rounds", type=int, default=1500)
    parser.add_argument("--minutes", type=float, default=math.inf, help="end by then, the rate falling all the way")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    cv2.setNumThreads(0)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    lines = Lines(Fonts(ARABIC, options.fonts), Fonts(LATIN, options.fonts), Words(options.dictionary))
    train(options.checkpoint, lines, options.rounds, options.seed, options.minutes)


if __name__ == "__main__":
    main()
