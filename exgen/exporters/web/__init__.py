"""Self-contained pages for a browser."""
