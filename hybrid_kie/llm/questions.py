"""The narrow questions of `auto`: a choice among the rules' candidates, over only the lines that matter."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hybrid_kie.llm.printed import Printed
from hybrid_kie.llm.sheet import Sheet
from hybrid_kie.schema import Candidate, Document, Extraction


class Question(NamedTuple):
    field: str
    is_open: Callable[[Extraction], bool]
    sure: float
    """The probability that the model must give its choice, to overrule the rules."""


QUESTIONS: list[Question] = []


def open_questions(draft: Extraction) -> list[Question]:
    return [q for q in QUESTIONS if len(draft.candidates.get(q.field, ())) > 1 and q.is_open(draft)]


def sheet_for(question: Question, printed: Printed, draft: Extraction) -> Sheet:
    candidates = [Candidate(str(value), found) for value, found in draft.candidates[question.field][:4]]
    return Sheet(printed.excerpt(_lines(printed.document, candidates)), choices={question.field: candidates})


def _lines(document: Document, candidates: list[Candidate]) -> Iterator[int]:
    for _, found in candidates:
        if found.page and found.line:
            first = document.places.index((found.page, found.line))
            yield from range(first, first + (found.text or "").count("\n") + 1)
