"""From an assignment and a roster to a manifest and its files."""
