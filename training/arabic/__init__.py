"""Trains the Arabic recogniser on synthetic lines. docs/arabic.md gives the commands."""
