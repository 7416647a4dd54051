"""Three ways to evaluate a formula: exactly, in batches, and over the range of honest rounding."""
