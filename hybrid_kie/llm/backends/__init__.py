"""Where a model runs: in this process, or on a server that the user names."""
