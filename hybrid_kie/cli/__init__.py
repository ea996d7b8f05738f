"""The `hybrid-kie` command."""
