"""Teach the extractor from labelled items and receipts, and read the sets that hold them."""

from hybrid_kie.learning.gains import Gain
from hybrid_kie.learning.labels import LabelledItem, LabelledReceipt, Labels
from hybrid_kie.learning.readers import read_labels
from hybrid_kie.learning.teaching import Learned, learn

__all__ = ["Gain", "LabelledItem", "LabelledReceipt", "Labels", "Learned", "learn", "read_labels"]
