"""Prompt templates and example pools, shipped as `hybrid_kie.prompts`."""
