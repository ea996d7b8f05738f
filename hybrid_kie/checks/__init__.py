"""The arithmetic: each equation written once, for the search and the verdict alike."""

from hybrid_kie.checks.equations import net_total
from hybrid_kie.checks.verdict import check_receipt, status_of

__all__ = ["check_receipt", "net_total", "status_of"]
