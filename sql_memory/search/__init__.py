"""Finding things: the analyzer, the index entries, vectors and ranking."""
