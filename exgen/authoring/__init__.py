"""The interface for writing an exercise, and loading banks of them."""
