"""Many walks at once: matrices, nearest places and batches of trips."""
