"""The classifier, which runs in its own process and never imports qgis."""
