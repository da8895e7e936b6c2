"""Carries evidence from pixels to the points that they show."""
