"""OSRM’s HTTP API: `route`, `table` and `nearest`. docs/osrm.md lists the differences."""
