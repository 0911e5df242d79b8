"""Each adapter turns something into a graph that the search can run on."""
