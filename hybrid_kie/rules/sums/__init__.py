"""From lines to the reading that adds up: rows, their labels, their choices, and the search over them."""
