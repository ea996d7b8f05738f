"""Messages, progress and exit codes. All of it goes to standard error."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from hybrid_kie.schema import HybridKieError, SettingsError

Thing = TypeVar("Thing")
stderr = Console(stderr=True, soft_wrap=True)
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff]")
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(value: object, style: str = "") -> Text:
    """Any value as mere text: neither markup nor a terminal's escape codes."""
    text = "" if value is None else _CONTROLS.sub("\ufffd", str(value))
    # Isolated, so that a terminal that lays out Arabic does not also turn the columns around it.
    lines = (f"\u2068{line}\u2069" if _RIGHT_TO_LEFT.search(line) else line for line in text.split("\n"))
    return Text("\n".join(lines), style=style)


def say(message: object, style: str = "") -> None:
    stderr.print(plain(message, style))


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Turn an expected error into its message, with exit code 2 for a wrong call and 1 for the rest."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (HybridKieError, OSError) as error:
        say(f"Error: {error}", "red")
        raise typer.Exit(2 if isinstance(error, SettingsError) else 1) from error


def with_progress(things: Iterable[Thing], total: int, label: str = "Reading") -> Iterator[Thing]:
    """Show a bar on a terminal, where there is more than one thing."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = total < 2 or not stderr.is_terminal
    with Progress(*columns, console=stderr, transient=True, disable=hidden, redirect_stdout=False) as progress:
        task = progress.add_task(label, total=total)
        for done, thing in enumerate(things, 1):
            progress.update(task, completed=done, total=max(total, done))
            yield thing
