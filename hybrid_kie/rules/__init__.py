"""Lines to candidates, and the search for the reading that adds up."""

from hybrid_kie.rules.receipt import Rules, apply_rules

__all__ = ["Rules", "apply_rules"]
