"""Reads point clouds into blocks and writes them back with labels."""
