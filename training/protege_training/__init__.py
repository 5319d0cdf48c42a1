"""Fits Protege's adapters to examples that its Go code wrote. See docs/training.md."""
