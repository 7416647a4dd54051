"""From givens to windows, flaws and keys."""
