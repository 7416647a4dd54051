"""What is issued, and the formats in which it is stored."""
