"""Browsing, starting, checking and previewing exercises."""
