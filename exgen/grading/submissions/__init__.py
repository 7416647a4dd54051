"""Reading what students and learning management systems send."""
