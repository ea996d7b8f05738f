"""The language model's options, declared once for every command that takes them."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from hybrid_kie.cli.console import say

_PANEL = "Language model"
_MODEL_HELP = (
    "smollm2 (default), mistral, llama, zephyr, mixtral, falcon, a Hugging Face id, a folder, or a model on --server."
)
Model = Annotated[str | None, Option(help=_MODEL_HELP, rich_help_panel=_PANEL)]


def _option(kind: Any, help: str, *names: str, **more: Any) -> Any:
    return Annotated[kind | None, Option(*names, help=help, rich_help_panel=_PANEL, show_default=False, **more)]


# An option that is left out keeps the default of LlmSettings.
_OPTIONS = {
    "llm": _option(Literal["auto", "always", "off"], "Ask for what the rules cannot fill (default), all, or nothing."),
    "model": Model,
    "quantisation": _option(Literal["auto", "none", "int8", "8bit", "4bit"], "How the weights are held in memory."),
    "device": _option(str, "Such as cpu or cuda:1. Default: the best there is."),
    "trust_remote_code": _option(bool, "Let the model run Python code of its own.", "--trust-remote-code"),
    "server": _option(str, "An Ollama server's address, or an OpenAI-compatible one's, ending in /v1."),
    "api_key": _option(str, "The server's key.", envvar="HYBRID_KIE_API_KEY"),
    "timeout": _option(float, "Seconds to wait for the server's reply. Default: 300."),
    "shots": _option(int, "How many examples the prompt shows. Default: 2."),
    "selection": _option(Literal["fixed", "random", "similar"], "How the examples are chosen."),
    "prompt": _option(Path, "A Jinja2 template of your own."),
    "examples": _option(Path, "A JSON Lines pool of examples of your own."),
    "temperature": _option(float, "Above 0, sample the reply. Default: 0, the likeliest token."),
    "top_p": _option(float, "Sample only from this share of the probability."),
    "seed": _option(int, "For sampling, and for random examples."),
    "raw": _option(bool, "The model alone: no grounding, no repair, no hints from the rules.", "--raw"),
    "grammar": _option(bool, "Without the grammar, a reply may be no JSON.", "--grammar/--no-grammar"),
    "show_prompt": _option(bool, "Print each prompt as it is sent.", "--show-prompt"),
    "keep_reply": _option(bool, "Keep the model's own words in each result.", "--keep-reply"),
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
        say(f"--- {message['role']} ---", "dim")
        say(message["content"])
