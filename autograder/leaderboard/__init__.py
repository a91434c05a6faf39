"""Times right entries against the reference. No mark depends on it."""
