"""The language model: schemas, prompts, grammars, grounding and back ends. Importing it loads no torch."""

from hybrid_kie.llm.backends.hub import SHORT_NAMES, download
from hybrid_kie.llm.models import load_model
from hybrid_kie.llm.protocol import LanguageModel, Message, Reply, Request, TooLongError
from hybrid_kie.llm.schemas import SchemaSpec, load_schema
from hybrid_kie.llm.settings import DEFAULT_MODEL, LlmSettings
from hybrid_kie.llm.stage import LlmStage

__all__ = [
    "DEFAULT_MODEL",
    "SHORT_NAMES",
    "LanguageModel",
    "LlmSettings",
    "LlmStage",
    "Message",
    "Reply",
    "Request",
    "SchemaSpec",
    "TooLongError",
    "download",
    "load_model",
    "load_schema",
]
