"""Marking a class, and writing what the instructor needs from it."""
