"""Oriented cameras, their lenses and their file formats."""
