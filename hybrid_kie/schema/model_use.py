"""The record of what a language model was asked for one document."""

from pydantic import BaseModel


class ModelUse(BaseModel):
    model: str
    prompt_hash: str | None = None
    prompt_tokens: int = 0
    reply_tokens: int = 0
    seconds: float = 0.0
    error: str | None = None
