"""The city file, and what reads it: streets, snapping, names, scenery."""
