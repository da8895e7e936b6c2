"""The Processing provider and its algorithms. Imports qgis and the standard library only."""
