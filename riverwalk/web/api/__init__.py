"""Riverwalk’s own JSON API. docs/http-api.md is its manual."""
