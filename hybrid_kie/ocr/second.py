"""The user's own recogniser for a second script: Tesseract, or a PP-OCR model in a folder or on Hugging Face."""

import logging
import os
import re
from contextlib import suppress
from pathlib import Path

from hybrid_kie.ocr.models import dictionary_beside
from hybrid_kie.ocr.recogniser import Recogniser
from hybrid_kie.ocr.runtime import lazy
from hybrid_kie.ocr.scripts import StripReader
from hybrid_kie.ocr.tesseract import Tesseract
from hybrid_kie.schema import SettingsError

_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+")
_FILES = ["*.onnx", "*.yml", "*.txt"]

log = logging.getLogger("hybrid_kie")


def second_reader(name: str) -> StripReader:
    """`name` is "tesseract:" and a language, a folder, or a hub id."""
    if language := re.fullmatch("tesseract:(.+)", name):
        return Tesseract(language[1]).read_at
    folder = Path(name).expanduser()
    if not name or not folder.is_dir():
        if not _HUB_ID.fullmatch(name):
            raise SettingsError(f"unknown second recogniser '{name}': give tesseract:LANGUAGE, a folder or a hub id")
        folder = _downloaded(name)
    models = sorted(folder.glob("*.onnx"))
    if len(models) != 1:
        raise SettingsError(f"{name} must hold one .onnx recogniser, not {len(models)}; paddle2onnx converts Paddle's")
    recogniser = lazy(lambda: Recogniser(models[0], dictionary_beside(models[0])))
    return lambda image, quads: recogniser().read(image, quads)


def _downloaded(name: str) -> Path:
    """Only a model that is not on disk opens a connection."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        from huggingface_hub import errors, snapshot_download
    except ImportError as error:
        raise SettingsError(f"{name} is no folder, and a hub id needs: pip install huggingface-hub") from error
    try:
        with suppress(errors.LocalEntryNotFoundError):
            return Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        log.warning("Downloading the recogniser %s from huggingface.co, once.", name)
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except (OSError, errors.HFValidationError, errors.HTTPError) as error:
        raise SettingsError(f"{name} is no folder, and cannot be had from Hugging Face: {error}") from error
