"""Finds, starts and cancels the engine. Imports qgis and the standard library only."""
