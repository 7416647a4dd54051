"""A module a format, each fed by the neutral document. No statistics."""
