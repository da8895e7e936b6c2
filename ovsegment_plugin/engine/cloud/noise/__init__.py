"""Detects low and high noise from coordinates alone."""
