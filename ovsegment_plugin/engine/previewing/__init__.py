"""A quick run on a small area, that shows its working."""
