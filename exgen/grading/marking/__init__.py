"""Marking each student's submissions against their variants."""
