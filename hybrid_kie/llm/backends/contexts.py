"""What a network remembers between passes: the keys and values of the tokens that it has read."""

import inspect
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from transformers.cache_utils import Cache, DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

_CHUNK = 192  # tokens of a prompt in one pass: more is no quicker, and takes memory


class Feed(NamedTuple):
    """One sequence's share of a pass."""

    slots: list[int]
    """Where its earlier tokens lie in the cache. The pass appends those of `tokens`."""
    tokens: list[int]
    wanted: int
    """How many of the last positions need logits."""


def shared_length(*sequences: Sequence[int]) -> int:
    differences = (at for at, tokens in enumerate(zip(*sequences, strict=False)) if len(set(tokens)) > 1)
    return next(differences, min(map(len, sequences)))


def can_rewind(network: Any) -> bool:
    """Whether the network's whole memory is keys and values, from which tokens can be dropped."""
    layers = DynamicCache(config=network.config).layers
    attention_only = all(type(layer) in (DynamicLayer, DynamicSlidingWindowLayer) for layer in layers)
    takes = inspect.signature(network.forward).parameters
    return attention_only and "cache" in takes and "logits_to_keep" in takes


class Context:
    """One cache for many sequences: they share a prefix, and lie end to end after it, each masked from the others."""

    def __init__(self, network: Any) -> None:
        self.network = network
        self.cache: Any = Cache(layer_class_to_replicate=_RoomyLayer)
        self.tokens: list[int] = []
        """What the first slots hold, for the next prompt to reuse."""

    def start(self, prompts: Sequence[list[int]]) -> int:
        """Hold as much as the prompts share, and say how many tokens that is."""
        shared = prompts[0][: shared_length(*(prompt[:-1] for prompt in prompts))]
        kept = shared_length(self.tokens, shared)
        self.tokens = []  # nothing is trusted if a pass fails half-way
        self.keep(kept)
        slots = list(range(kept))
        last_pass = _CHUNK if len(prompts) == 1 else 0  # a lone prompt's end goes in with the first guess
        while len(shared) - len(slots) > last_pass:
            self.forward([Feed(slots, shared[len(slots) :][:_CHUNK], 1)])
        return len(slots)

    def keep(self, length: int) -> None:
        for layer in self.cache.layers:
            layer.crop(min(0, length - layer.get_seq_length()))

    def forward(self, feeds: Sequence[Feed]) -> Sequence[torch.Tensor]:
        """Read every feed in one pass, and give each its logits."""
        start = self.cache.get_seq_length()
        tokens: list[int] = []
        positions: list[int] = []
        wanted: list[int] = []
        for slots, new, count in feeds:
            positions += range(len(slots), len(slots) + len(new))
            slots += range(start + len(tokens), start + len(tokens) + len(new))
            tokens += new
            wanted += range(len(tokens) - count, len(tokens))
        alone = len(feeds[0].slots) == start + len(tokens)
        device = self.network.device
        logits = self.network(
            input_ids=torch.tensor([tokens], device=device),
            position_ids=torch.tensor([positions], device=device),
            attention_mask=None if alone else self._mask(feeds, start, len(tokens)).to(device),
            cache=self.cache,
            use_cache=True,
            logits_to_keep=torch.tensor(wanted),
        ).logits
        return logits[0].float().cpu().split([feed.wanted for feed in feeds])

    def _mask(self, feeds: Sequence[Feed], start: int, count: int) -> torch.Tensor:
        visible = torch.zeros(count, start + count, dtype=torch.bool)
        for slots, new, _ in feeds:
            visible[slots[-len(new)] - start : slots[-1] + 1 - start, slots] = True
        dtype = self.network.dtype
        return torch.zeros(visible.shape, dtype=dtype).masked_fill_(~visible.tril(start), torch.finfo(dtype).min)[
            None, None
        ]


class OneWayContext(Context):
    """For a network with recurrent state: one sequence, read from its start, with nothing taken back."""

    def start(self, prompts: Sequence[list[int]]) -> int:
        self.cache = DynamicCache(config=self.network.config)
        return 0

    def keep(self, length: int) -> None:
        pass

    def forward(self, feeds: Sequence[Feed]) -> Sequence[torch.Tensor]:
        [(slots, tokens, _)] = feeds
        # A model's own code may be older than the name "cache".
        name = "cache" if "cache" in inspect.signature(self.network.forward).parameters else "past_key_values"
        # After the prompt, recurrent layers carry their state over only for a single token.
        for step in [[token] for token in tokens] if slots else [tokens]:
            inputs = torch.tensor([step], device=self.network.device)
            logits = self.network(input_ids=inputs, use_cache=True, **{name: self.cache}).logits
        slots += range(len(slots), len(slots) + len(tokens))
        return [logits[0, -1:].float().cpu()]


class _RoomyLayer(DynamicLayer):
    """Writes into spare room. The stock layer copies all that it holds, which costs more than the pass itself."""

    rooms: list[torch.Tensor]

    def update(self, key_states: torch.Tensor, value_states: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
        start = self.get_seq_length()
        end = start + key_states.shape[-2]
        if not self.is_initialized or end > self.rooms[0].shape[-2]:
            held = (self.keys, self.values)
            self.rooms = [new.new_empty(*new.shape[:2], end + 512, new.shape[-1]) for new in (key_states, value_states)]
            for room, old in zip(self.rooms, held, strict=True):
                if old is not None:
                    room[..., :start, :] = old
            self.is_initialized = True
        for room, new in zip(self.rooms, (key_states, value_states), strict=True):
            room[..., start:end, :] = new
        self.keys, self.values = (room[..., :end, :] for room in self.rooms)
        return self.keys, self.values
