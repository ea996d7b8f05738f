"""A loaded network: conversations to tokens, tokens through the decoding loop, and replies back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import outlines
import torch
from jinja2 import TemplateError
from llguidance import LLMatcher
from outlines.backends.llguidance import LLGuidanceBackend

from hybrid_kie.llm.backends.contexts import Context, OneWayContext, can_rewind, shared_length
from hybrid_kie.llm.backends.decoding import Run, decode
from hybrid_kie.llm.backends.weights import SAVE_MEMORY
from hybrid_kie.llm.protocol import Message, Reply, Request, TooLongError, disarm
from hybrid_kie.schema import ModelError

_FREE_TEXT = "start: /(?s:.*)/"
_PLAIN_CHAT = (
    "{{ bos_token or '' }}{% for m in messages %}{{ m.role | title }}: {{ m.content }}\n\n{% endfor %}Assistant:\n"
)
_CONTEXTS = 3  # prompts of different tasks take turns, and each keeps its prefix
_SAME_TASK = 64  # tokens that two prompts share, beyond a chat template's preamble
_BATCH_TOKENS = 512  # of prompts' own tokens in one pass; attention to the others' slots outweighs the gain past this
_BATCH_SIZE = 8


class Engine:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.network, self.tokenizer = network, tokenizer
        try:
            self._grammars = LLGuidanceBackend(outlines.from_transformers(network, tokenizer))
        except ValueError as error:
            raise ModelError(f"grammars cannot use this model's tokenizer: {error}") from error
        ends = network.generation_config.eos_token_id
        self._ends = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}
        marks = [mark for mark in tokenizer.get_added_vocab() if len(mark.strip()) > 1 and not mark.isalnum()]
        self._marks = re.compile("|".join(map(re.escape, marks)) or "(?!)")
        config = network.config.get_text_config()
        self._length = getattr(config, "max_position_embeddings", None) or 8192
        # A batch brings its own mask, which knows nothing of a sliding window or of ALiBi's biases.
        windows = [getattr(config, name, None) for name in ("sliding_window", "attention_chunk_size", "window_size")]
        by_position = getattr(config, "rope_parameters", None) and not getattr(config, "alibi", False)
        self._rewinds = can_rewind(network)
        self._batchable_length = min(filter(None, [*windows, self._length])) if by_position and self._rewinds else 0
        self._contexts: list[Context] = []

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        replies: list[Reply] = []
        try:
            with torch.inference_mode():
                for batch in self._batches(requests):
                    decode(self._context(batch[0].prompt), batch)
                    replies += [run.result() for run in batch]
        except (MemoryError, RuntimeError) as error:
            self._contexts.clear()
            advice = f" ({SAVE_MEMORY})" if isinstance(error, MemoryError) or "memory" in str(error) else ""
            raise ModelError(f"the model failed: {error}{advice}") from error
        return replies

    def encode(self, messages: Sequence[Message]) -> list[int]:
        """The prompt's tokens. No message can spell one of the tokenizer's special ones."""
        safe = [{**message, "content": disarm(message["content"], self._marks)} for message in messages]
        template = None if self.tokenizer.chat_template else _PLAIN_CHAT
        try:
            text = self.tokenizer.apply_chat_template(
                safe, chat_template=template, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        except TemplateError as error:
            raise ModelError(f"the model's chat template refused the prompt: {error}") from error
        return self.tokenizer.encode(text, add_special_tokens=False, verbose=False)

    def _run(self, request: Request) -> Run:
        prompt = self.encode(request.messages)
        room = self._length - len(prompt)
        if room < 1:
            raise TooLongError(f"the prompt has {len(prompt)} tokens, and the model takes {self._length}")
        compiled = self._grammars.get_cfg_logits_processor(request.grammar or _FREE_TEXT)
        matcher = LLMatcher(compiled.llg_tokenizer, compiled.grammar, log_level=0)
        drafts = request.drafts if self._rewinds else ()
        fitted = replace(request, max_tokens=min(request.max_tokens, room), drafts=drafts)
        return Run(fitted, prompt, matcher, compiled.llg_tokenizer, self._ends)

    def _batches(self, requests: Sequence[Request]) -> Iterator[list[Run]]:
        batch: list[Run] = []
        for run in map(self._run, requests):
            if batch and not self._fit_together([*batch, run]):
                yield batch
                batch = []
            batch.append(run)
        if batch:
            yield batch

    def _fit_together(self, runs: Sequence[Run]) -> bool:
        shared = shared_length(*(run.prompt for run in runs))
        short = sum(len(run.prompt) - shared for run in runs) <= _BATCH_TOKENS and len(runs) <= _BATCH_SIZE
        return short and all(len(run.prompt) + run.request.max_tokens <= self._batchable_length for run in runs)

    def _context(self, prompt: list[int]) -> Context:
        """The context that holds this task's prefix, or else the one least recently used."""
        if not self._rewinds:
            return OneWayContext(self.network)
        best = max(self._contexts, key=lambda context: shared_length(context.tokens, prompt), default=None)
        if best is None or shared_length(best.tokens, prompt) < _SAME_TASK:
            best = self._contexts[0] if len(self._contexts) == _CONTEXTS else Context(self.network)
        self._contexts = [*(context for context in self._contexts if context is not best), best]
        return best
