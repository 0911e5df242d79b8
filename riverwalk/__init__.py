"""The most beautiful walk that fits the time you have."""
