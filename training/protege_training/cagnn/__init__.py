"""The graph model that chooses what to ask about."""
