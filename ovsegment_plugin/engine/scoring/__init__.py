"""Turns tiles into evidence for each class."""
