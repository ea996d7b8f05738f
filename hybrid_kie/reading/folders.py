"""Folders as the files in them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from hybrid_kie.reading.source import SUFFIXES, Source


def files_in(sources: Iterable[Source] | str | Path) -> Iterator[Source]:
    """The sources, with each folder replaced by its readable files at any depth, by name, less the hidden ones."""
    for source in [sources] if isinstance(sources, str | bytes | os.PathLike) else sources:
        if isinstance(source, str | Path) and source != "" and Path(source).is_dir():
            for path in sorted(Path(source).rglob("*")):
                hidden = any(part.startswith(".") for part in path.relative_to(source).parts)
                if path.suffix.lower() in SUFFIXES and not hidden and not path.is_dir():
                    yield path
        else:
            yield source
