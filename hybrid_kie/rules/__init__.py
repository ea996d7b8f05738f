"""Lines to candidates, and the search for the reading that adds up."""
