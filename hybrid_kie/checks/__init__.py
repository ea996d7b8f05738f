"""The arithmetic: each equation written once, for the search and the verdict alike."""
