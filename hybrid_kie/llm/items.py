"""Item lines: the few-shot task of the CORU paper."""

from collections.abc import Sequence
from dataclasses import replace

from hybrid_kie.lexicon.products import Products
from hybrid_kie.llm.answers import written
from hybrid_kie.llm.asking import Asker, Task
from hybrid_kie.llm.grounding import values_of
from hybrid_kie.llm.printed import Printed
from hybrid_kie.llm.schemas import model_shape
from hybrid_kie.llm.shape import Shape
from hybrid_kie.llm.sheet import Sheet
from hybrid_kie.llm.validation import build
from hybrid_kie.reading import from_text
from hybrid_kie.schema import Evidence, Item

_ASKED = ("brand", "weight", "weight_unit", "pack_units", "pack", "size", "quantity", "unit_price", "total")
_AT_ONCE = 64


def item_shape(products: Products) -> Shape:
    shape = model_shape(Item).only(*_ASKED)
    words = {"weight_unit": products.units, "pack": products.packs, "size": products.sizes}
    return shape.changed(
        **{
            name: Shape("choice", choices=tuple(dict.fromkeys(term.name for term in table.values())), inferred=True)
            for name, table in words.items()
        },
        brand=replace(shape.fields["brand"], limits={"maxLength": 40}),
    )


def fill_items(asker: Asker, task: Task, lines: Sequence[str], drafts: Sequence[Item]) -> list[Item]:
    items = list(drafts)
    asked = [index for index, line in enumerate(lines) if line.strip()]
    for start in range(0, len(asked), _AT_ONCE):
        batch = asked[start : start + _AT_ONCE]
        sheets = [_sheet(task.shape, lines[index], None if asker.settings.raw else drafts[index]) for index in batch]
        for index, exchange in zip(batch, asker.ask(task, sheets), strict=True):
            answered, _ = build(Item, task.shape, values_of(exchange.grounded.answer))
            kept = Item(name=lines[index]) if asker.settings.raw else drafts[index]
            changes = {name: getattr(answered, name) for name in _ASKED}
            items[index] = kept.model_copy(update=changes)
    return items


def _sheet(shape: Shape, line: str, draft: Item | None) -> Sheet:
    printed = Printed.read(from_text(line))
    if draft is None:
        return Sheet(printed)
    hints = written(shape, draft.model_dump())
    return Sheet(printed, hints, dict.fromkeys(hints, Evidence()))
