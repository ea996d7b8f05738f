"""One question's material: the text that the model sees, and what the rules made of it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from hybrid_kie.llm.answers import below, column, leaves, written
from hybrid_kie.llm.printed import Printed, calm
from hybrid_kie.llm.shape import Shape
from hybrid_kie.schema import Candidate, Evidence


@dataclass(frozen=True)
class Sheet:
    printed: Printed
    hints: dict[str, Any] | None = None
    """The rules' answer, as the model would write it."""
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    """For the hints, by path."""
    choices: Mapping[str, list[Candidate]] = field(default_factory=dict)
    """For some fields, the only values to choose among, spelt as in a reply."""
    calm: bool = False
    """The model sees, and copies, words in capitals as `calm` spells them. Grounding restores the page's spelling."""

    def shown(self, text: str) -> str:
        return calm(text) if self.calm else text

    def known(self) -> dict[str, list[Candidate]]:
        """By column, the values that the rules vouch for, though a correction may have changed their spelling."""
        known = defaultdict(list, {name: list(candidates) for name, candidates in self.choices.items()})
        for path, value in leaves(self.hints):
            if path in self.evidence:
                known[column(path)].append(Candidate(value, self.evidence[path]))
        return known

    def narrowed(self, shape: Shape, printed: Printed) -> "Sheet":
        """The same for a part of the text, with only the hints that stand in it."""
        if self.hints is None or printed is self.printed:
            return replace(self, printed=printed)
        places = {printed.document.places[word.line] for word in printed.words}
        evidence: dict[str, Evidence] = {}

        def is_here(path: str) -> bool:
            found = self.evidence.get(path)
            return found is not None and (found.line is None or (found.page, found.line) in places)

        def keep(value: Any, old: str, new: str) -> Any:
            if isinstance(value, dict):
                return {name: keep(one, below(old, name), below(new, name)) for name, one in value.items()}
            if isinstance(value, list):
                rows = [at for at, row in enumerate(value) if is_here(next(leaves(row, below(old, at)))[0])]
                return [keep(value[at], below(old, at), below(new, number)) for number, at in enumerate(rows)]
            if not is_here(old):
                return None
            evidence[new] = self.evidence[old]
            return value

        return replace(self, printed=printed, hints=written(shape, keep(self.hints, "", "")), evidence=evidence)
