"""Word lists by language and country, shipped as `hybrid_kie.lexicons`."""
