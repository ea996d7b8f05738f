"""Receipts and invoices to checked, item-level JSON, on your own machine."""
