"""The language model's options, declared once for every command that takes them."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from hybrid_kie.cli.console import say


def _option(kind: Any, help: str, *names: str) -> Any:
    return Annotated[kind | None, Option(*names, help=help, rich_help_panel="Language model")]


Model = _option(str, "A short name, a Hugging Face id, a folder, or a model on --server. Default: SmolLM2 1.7B.")

# An option that is left out keeps the default of LlmSettings.
_OPTIONS = {
    "llm": _option(Literal["auto", "always", "off"], "Ask about what the rules leave open (default), all, or nothing."),
    "model": Model,
    "shots": _option(int, "How many examples the prompt shows."),
    "selection": _option(Literal["fixed", "random", "similar"], "How the examples are chosen."),
    "prompt": _option(Path, "A Jinja2 template of your own."),
    "examples": _option(Path, "A JSON Lines pool of examples of your own."),
    "server": _option(str, "An Ollama server's address, or an OpenAI-compatible one's, ending in /v1."),
    "show_prompt": _option(bool, "Print each prompt as it is sent.", "--show-prompt"),
}


def takes_llm_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to a command, which receives them as `llm_options`: keyword arguments for Extractor."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        given = {name: value for name in _OPTIONS if (value := arguments.pop(name)) is not None}
        if given.pop("show_prompt", False):
            given["on_prompt"] = _show_prompt
        command(**arguments, llm_options=given)

    own = [p for name, p in inspect.signature(command).parameters.items() if name != "llm_options"]
    keyword = inspect.Parameter.KEYWORD_ONLY
    added = [inspect.Parameter(name, keyword, default=None, annotation=kind) for name, kind in _OPTIONS.items()]
    with_options.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return with_options


def _show_prompt(messages: Sequence[Any]) -> None:
    for message in messages:
        say(message)
