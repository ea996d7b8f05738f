"""`hybrid-kie ocr`."""

from typer import Exit

from hybrid_kie.cli.console import reporting_errors, say, with_progress
from hybrid_kie.cli.options import Ocr, Output, Paths, list_files
from hybrid_kie.cli.output import writing
from hybrid_kie.cli.tables import draw_document
from hybrid_kie.schema import Document, ReadError


def ocr(paths: Paths, output: Output = None, engine: Ocr = "ppocr") -> None:
    """Read files into ordered lines, with their places. `extract` takes the output back."""
    from hybrid_kie.ocr import load_engine
    from hybrid_kie.reading import name_of, read_ahead

    failed = False
    with reporting_errors():
        files, reader = list_files(paths, output), load_engine(engine)
        with writing(output, files, Document, draw_document, exclude_none=True) as write:
            for file, readings in with_progress(read_ahead(files, reader), len(files)):
                try:
                    for reading in readings:
                        write(reading.document)
                except ReadError as error:
                    say(f"{name_of(file)}: {error}", "red")
                    failed = True
    raise Exit(int(failed))
