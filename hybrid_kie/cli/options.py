"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hybrid_kie.schema import SettingsError

Paths = Annotated[list[Path], Argument(metavar="PATH", help="Images, PDFs or text files, or folders of them.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Write JSON Lines to this file.")]
Ocr = Annotated[
    str, Option("--ocr", metavar="ENGINE", help="ppocr, paddleocr, tesseract[:LANG], a folder, or ppocr+NAME.")
]
ProfileFolder = Annotated[Path | None, Option("--profile", help="A folder made by `hybrid-kie learn`.")]
Lexicons = Annotated[list[Path] | None, Option("--lexicon", help="A lexicon file or folder of your own; repeatable.")]


def list_files(paths: list[Path], output: Path | None) -> list[Path]:
    """The files to read. A folder's own copy of the output is not one of them."""
    from hybrid_kie.reading.folders import files_in

    files = [Path(str(file)) for file in files_in(paths)]
    files = [file for file in files if file in paths or not output or file.resolve() != output.resolve()]
    if not files:
        raise SettingsError(f"there are no images, PDFs or text files in {', '.join(map(str, paths))}")
    return files
