"""OpenStreetMap in, the sections of a city file out."""
