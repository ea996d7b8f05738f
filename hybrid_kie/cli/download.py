"""`hybrid-kie download`."""

from hybrid_kie.cli.console import reporting_errors, say
from hybrid_kie.cli.llm_options import Model


def download(model: Model = None) -> None:
    """Fetch the language model ahead of offline use."""
    from hybrid_kie import llm

    with reporting_errors():
        say(f"The model is in {llm.download(model or llm.DEFAULT_MODEL)}")
