"""The record of what a language model was asked for one document."""

from pydantic import BaseModel


class ModelUse(BaseModel):
    model: str
    prompt_hash: str | None = None
    """Of every message that was sent, in order."""
    requests: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    seconds: float = 0.0
    """Without the time to load the model."""
    replies: list[str] | None = None
    """The model's own words, where `keep_reply` asks for them."""
    error: str | None = None
