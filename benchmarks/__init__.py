"""Riverwalk beside its peers. Start with `benchmarks/run --help`."""
