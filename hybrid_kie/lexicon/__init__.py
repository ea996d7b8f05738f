"""Word lists: loading, folding and fuzzy matching."""
