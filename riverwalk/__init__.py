"""The most beautiful walk that fits the time you have."""

__version__ = "1.0.0"
