"""From a grounded answer to a typed result with its checks, and the comparison of two results."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from hybrid_kie.llm import receipts
from hybrid_kie.llm.answers import is_empty
from hybrid_kie.llm.grounding import Grounded, evidence_of, values_of, with_evidence
from hybrid_kie.llm.shape import Shape
from hybrid_kie.llm.validation import build
from hybrid_kie.rules.attributes import ItemParser
from hybrid_kie.schema import Check, Document, Extraction

_OWN_CHECKS = ("grounded", "validators")
_PAST_MENDING = ("date", "date_print", "receipt", "one_receipt")  # doubts about the page itself


@dataclass(frozen=True)
class Judge:
    schema: type[BaseModel]
    shape: Shape
    document: Document
    draft: Extraction | None
    """None under a schema that is no Receipt."""
    parser: ItemParser
    raw: bool

    def verdict(self, grounded: Grounded) -> Extraction[Any]:
        """The draft gives the fields that the answer has no key for."""
        answer = grounded.answer
        if self.draft:
            drafted = with_evidence(self.draft.receipt.model_dump(mode="json"), self.draft.evidence)
            if answer.get("items") and not self.raw:
                answer = answer | {"items": receipts.with_attributes(answer["items"], drafted["items"], self.parser)}
            answer = drafted | answer
        evidence = evidence_of(answer)
        typed: Any
        typed, invalid = build(self.schema, self.shape, values_of(answer))
        if self.draft:
            draft = replace(self.draft, checks=[c for c in self.draft.checks if c.name not in _OWN_CHECKS])
            checks = receipts.check_figures(self.document, typed, evidence, draft) + grounded.problems + invalid
            return replace(draft, receipt=typed, evidence=evidence, checks=checks)
        found = not is_empty(answer)
        message = "Every copied value is printed in the document." if found else "None of the fields was found."
        valid = Check(name="validators", passed=True, message=f"{self.schema.__name__} accepts the values.")
        placed = grounded.problems or [Check(name="grounded", passed=found, message=message)]
        return Extraction(typed, evidence, placed + (invalid or [valid]))

    def worth_a_retry(self, extraction: Extraction[Any], asked: Shape) -> list[Check]:
        """The failed checks that another answer could mend."""
        figures = asked.fields.keys() & receipts.FIGURES
        failed = (check for check in extraction.checks if not check.passed and check.name not in _PAST_MENDING)
        return [check for check in failed if figures or check.name in _OWN_CHECKS]


def does_no_worse(new: Extraction[Any], old: Extraction[Any]) -> bool:
    """No more checks fail, and none was escaped by leaving its values out."""

    def count(extraction: Extraction[Any], passed: bool) -> int:
        return sum(check.passed is passed for check in extraction.checks)

    return count(new, False) <= count(old, False) and count(new, True) >= count(old, True)
