"""Deciding whose each submission is."""
