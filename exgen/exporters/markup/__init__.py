"""Markdown with maths and slots, written in each output language."""
