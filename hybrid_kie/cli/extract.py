"""`hybrid-kie extract`."""

from collections import Counter
from typing import Annotated, Any

from typer import Exit, Option

from hybrid_kie.cli.console import reporting_errors, say, with_progress
from hybrid_kie.cli.llm_options import takes_llm_options
from hybrid_kie.cli.options import Lexicons, Ocr, Output, Paths, ProfileFolder, list_files
from hybrid_kie.cli.output import writing
from hybrid_kie.cli.tables import draw_result
from hybrid_kie.schema import Receipt, Result, SettingsError


@takes_llm_options
def extract(
    paths: Paths,
    output: Output = None,
    schema: Annotated[str | None, Option(help="A JSON Schema file, or module:Class, to fill instead.")] = None,
    ocr: Ocr = "ppocr",
    locale: Annotated[str | None, Option(help="Such as en_GB: settles the order of day and month.")] = None,
    profile: ProfileFolder = None,
    lexicons: Lexicons = None,
    per_page: Annotated[bool, Option("--per-page", help="Read each page as a receipt of its own.")] = False,
    join: Annotated[bool, Option("--join", help="The files are overlapping photos of one receipt, top first.")] = False,
    *,
    llm_options: dict[str, Any],
) -> None:
    """Read receipts into checked JSON: a table on a terminal, JSON Lines in a pipe or a file."""
    from hybrid_kie import Extractor

    counts: Counter[str] = Counter()
    with reporting_errors():
        if join and per_page:
            raise SettingsError("--join makes one receipt of many pictures and --per-page the opposite; give one")
        files = list_files(paths, output)
        extractor = Extractor(
            schema=schema or Receipt,
            ocr=ocr,
            locale=locale,
            profile=profile,
            lexicons=lexicons or (),
            per_page=per_page,
            **llm_options,
        )
        with writing(output, files, Result[Any], draw_result) as write:
            results = [extractor.extract_photos(files)] if join else extractor.extract_many(files)
            for result in with_progress(results, 1 if join else len(files)):
                write(result)
                counts[result.status] += 1
                if result.error:
                    say(f"{result.source}: {result.error}", "red")
    if output or counts.total() > 1:
        say(f"{counts['verified']} verified, {counts['review']} to review, {counts['failed']} failed")
    raise Exit(1 if counts["failed"] else 0)
