"""The one description of marking, which grading runs and exports are compiled from."""
