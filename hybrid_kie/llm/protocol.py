"""What the stage asks of a language model, wherever it runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypedDict, runtime_checkable

from hybrid_kie.schema import ModelError

_CHAT_MARKS = re.compile(r"<[^\s<>]{1,40}>|\[/?[A-Z_]{3,}\]")


def disarm(text: str, marks: re.Pattern[str] = _CHAT_MARKS) -> str:
    """Put a space into whatever a tokenizer might read as a special token, such as <|im_end|> or [INST]."""
    return marks.sub(lambda mark: f"{mark[0][0]} {mark[0][1:]}", text)


class Message(TypedDict):
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """One conversation to answer. A model enforces `grammar` if it can, or else `schema`; None asks for free text."""

    messages: Sequence[Message]
    schema: dict[str, Any] | None = None
    """A JSON Schema."""
    grammar: str | None = None
    """The same and stricter, in llguidance's Lark syntax."""
    drafts: Sequence[str] = ()
    """Text that the reply is likely to repeat. It may change the speed, never the reply."""
    max_tokens: int = 2048
    temperature: float = 0.0
    top_p: float = 1.0
    seed: int = 0


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    probabilities: Sequence[float] = ()
    """For each UTF-8 byte of `text`, the probability of its token among those allowed. Empty where unknown."""


class TooLongError(ModelError):
    """The prompt or the reply did not fit. The stage asks again about half the text."""


@runtime_checkable
class LanguageModel(Protocol):
    """Safe to call from several threads."""

    name: str

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        """One reply for each request, in order. Raises ModelError, and TooLongError rather than cut anything."""
        ...
