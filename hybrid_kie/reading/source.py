"""Whatever the caller hands over, as a name and bytes."""

import os
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
from PIL import Image

from hybrid_kie.reading.limits import MAX_BYTES, refuse_over
from hybrid_kie.schema import Document, ReadError

File: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]
Source: TypeAlias = File | Image.Image | np.ndarray | Document

IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif"}
)
SUFFIXES = IMAGE_SUFFIXES | {".pdf", ".txt"}
"""What a walk through a folder picks up, in lower case. Saved OCR output is read only when named."""


def name_of(source: Source) -> str | None:
    if isinstance(source, str | os.PathLike):
        return os.fsencode(source).decode(errors="replace")  # JSON cannot hold a name that is not Unicode
    if isinstance(source, Document):
        return source.source
    name = getattr(source, "filename" if isinstance(source, Image.Image) else "name", None)
    return name if name and isinstance(name, str) else None


def bytes_of(file: File) -> bytes:
    try:
        if isinstance(file, str | os.PathLike):
            refuse_over(MAX_BYTES, Path(file).stat().st_size, "bytes")
            with open(file, "rb") as opened:
                return bytes_of(opened)
        if isinstance(file, bytes | bytearray | memoryview):
            data = bytes(file)
        elif hasattr(file, "read"):
            data = file.read(MAX_BYTES + 1)
        else:
            raise ReadError(f"cannot read a {type(file).__name__}: give a path, bytes, a file, an image or an array")
    except OSError as error:
        raise ReadError(f"cannot open the file: {(error.strerror or str(error)).lower()}") from error
    except ValueError as error:
        raise ReadError(f"cannot read the file: {error}") from error
    if not isinstance(data, bytes):
        raise ReadError("the file is open as text: open it with 'rb'")
    if not data:
        raise ReadError("the file is empty")
    refuse_over(MAX_BYTES, len(data), "bytes")
    return data
