"""Teach the extractor from labelled items and receipts."""
