"""What `learn` took from a user's labels, and its folder of plain JSON."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from hybrid_kie.schema import SettingsError


class Merchant(BaseModel):
    name: str
    addresses: list[str] = []


class Profile(BaseModel):
    version: Literal[1] = 1
    merchants: list[Merchant] = []
    item_examples: list[dict[str, Any]] = []
    """For few-shot prompts, each `{"text": ..., "answer": {field: value}}`."""
    receipt_examples: list[dict[str, Any]] = []

    @classmethod
    def load(cls, folder: str | Path) -> "Profile":
        try:
            return cls.model_validate_json((Path(folder) / "profile.json").read_bytes())
        except (OSError, ValidationError) as error:
            raise SettingsError(f"{folder}: not a profile: {error}") from error
