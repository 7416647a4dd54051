"""Drawing givens that show the case asked for."""
