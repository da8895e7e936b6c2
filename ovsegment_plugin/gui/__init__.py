"""The dock and its widgets. Imports qgis and the standard library only."""
