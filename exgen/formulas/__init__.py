"""The tree in which a formula is written once, and its values and notation."""
