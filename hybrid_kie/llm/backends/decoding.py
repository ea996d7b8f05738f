"""The decoding loop. Forced tokens cost no pass of their own, and a guess at what follows is checked in the same pass.

Every token is still the one that the network picks under the grammar, so guesses change the speed and nothing else.
"""

from collections.abc import Collection, Sequence
from itertools import takewhile

import torch
from llguidance import LLMatcher, LLTokenizer

from hybrid_kie.llm.backends.contexts import Context, Feed
from hybrid_kie.llm.protocol import Reply, Request, TooLongError
from hybrid_kie.schema import ModelError

_LONGEST_MATCH = 24


class Run:
    """One reply as it is written."""

    def __init__(
        self, request: Request, prompt: list[int], matcher: LLMatcher, vocabulary: LLTokenizer, ends: Collection[int]
    ) -> None:
        self.request, self.prompt, self.matcher, self.vocabulary, self.ends = request, prompt, matcher, vocabulary, ends
        self.reply: list[int] = []
        self.probabilities: list[float] = []
        self.slots: list[int] = []
        self.ended = False
        self._drafts = [_as_text(vocabulary.tokenize_str(draft)) for draft in request.drafts]
        self._random = torch.Generator().manual_seed(request.seed)

    def propose(self) -> Feed | None:
        """What the network has yet to read, and a guess at what follows. None once the reply is complete."""
        while not self._is_complete() and (forced := self._forced(self.matcher)):
            for token in forced:
                self._write(token, 1.0)
        if self._is_complete():
            return None
        guess = self._guess()[: self.request.max_tokens - len(self.reply)]
        return Feed(self.slots, (self.prompt + self.reply)[len(self.slots) :] + guess, len(guess) + 1)

    def verify(self, feed: Feed, logits: torch.Tensor) -> None:
        """Pick tokens for as long as they agree with the guess, and forget the rest of it."""
        guess = feed.tokens[len(feed.tokens) + 1 - feed.wanted :]
        for scores, guessed in zip(logits, [*guess, None], strict=True):
            forced = self._forced(self.matcher)
            token, probability = (forced[0], 1.0) if forced else self._pick(scores)
            self._write(token, probability)
            if token != guessed or self._is_complete():
                break
        del self.slots[len(self.prompt) + len(self.reply) - (not self.ended) :]

    def result(self) -> Reply:
        pieces = [self.vocabulary.decode_bytes([token]) for token in self.reply]
        by_byte = [chance for piece, chance in zip(pieces, self.probabilities, strict=True) for _ in piece]
        return Reply(b"".join(pieces).decode(errors="replace"), len(self.prompt), len(self.reply), by_byte)

    def _is_complete(self) -> bool:
        if self.matcher.is_error():
            raise ModelError(f"the grammar failed: {self.matcher.get_error().strip().splitlines()[0]}")
        return self.ended or self.matcher.is_stopped()

    def _forced(self, matcher: LLMatcher) -> list[int]:
        """llguidance reads forced text that spells a special token as that token, so it goes a byte at a time."""
        tokens = matcher.compute_ff_tokens()
        plain = list(takewhile(lambda token: not self.vocabulary.is_special_token(token), tokens))
        return self.vocabulary.tokenize_bytes(matcher.compute_ff_bytes()[:1]) if tokens and not plain else plain

    def _write(self, token: int, probability: float) -> None:
        if token in self.ends:
            self.ended = True
            return
        if len(self.reply) >= self.request.max_tokens:
            raise TooLongError(f"the reply was cut off after {len(self.reply)} tokens")
        self.matcher.consume_token(token)
        self.reply.append(token)
        self.probabilities.append(probability)

    def _pick(self, scores: torch.Tensor) -> tuple[int, float]:
        allowed = torch.frombuffer(bytearray(self.matcher.compute_logit_bias()), dtype=torch.uint8)
        allowed[list(self.ends)] = self.matcher.is_accepting()
        tokens = allowed[: len(scores)].nonzero().flatten()
        if self._is_complete() or not len(tokens):
            return next(iter(self.ends)), 1.0
        chances = scores[tokens].softmax(0)
        index = chances.argmax()
        if self.request.temperature:
            ranked, order = (scores[tokens].double() / self.request.temperature).softmax(0).sort(descending=True)
            nucleus = ranked * (ranked.cumsum(0) - ranked < self.request.top_p)
            index = order[torch.multinomial(nucleus, 1, generator=self._random)[0]]
        return int(tokens[index]), float(chances[index])

    def _guess(self) -> list[int]:
        """What follows the reply's ending in a draft: the more of it matches, the further the guess goes."""
        ending = _as_text(self.reply[-_LONGEST_MATCH:])
        for length in range(len(ending), 0, -1):
            for draft in self._drafts:
                if (start := draft.find(ending[-length:])) >= 0:
                    following = [ord(char) for char in draft[start + length :][: 2 + length]]
                    trial = self.matcher.deep_copy()
                    if count := trial.try_consume_tokens(following):
                        return following[:count] + self._forced(trial)
        return []


def decode(context: Context, runs: Sequence[Run]) -> None:
    """Write every reply to its end, all in the same passes."""
    shared = context.start([run.prompt for run in runs])
    for run in runs:
        run.slots = list(range(shared))
    while live := [(run, feed) for run in runs if (feed := run.propose())]:
        for (run, feed), logits in zip(live, context.forward([feed for _, feed in live]), strict=True):
            run.verify(feed, logits)
        context.keep(1 + max(run.slots[-1] for run, _ in live))
    first = runs[0]
    context.tokens = (first.prompt + first.reply)[: len(first.slots) if len(runs) == 1 else shared]


def _as_text(tokens: Sequence[int]) -> str:
    """Tokens as characters, so that `str.find` can search them."""
    return "".join(map(chr, tokens))
