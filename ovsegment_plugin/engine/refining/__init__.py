"""Geometry that corrects the votes: terrain, neighbours and objects."""
