"""An item's line or name to its attributes: brand, weight, pack, category and prices."""

from hybrid_kie.rules.attributes.parser import ItemParser

__all__ = ["ItemParser"]
