"""The instructor's decisions, and what has changed since the last run."""
