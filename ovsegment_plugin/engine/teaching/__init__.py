"""Classes from points and polygons that the user marks on the map."""
