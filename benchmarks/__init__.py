"""Riverwalk beside its peers. docs/performance.md gives the commands."""
