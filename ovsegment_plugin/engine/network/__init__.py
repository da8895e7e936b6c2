"""GTA: a 3D network that learns from few labels, and the recipe that trains it."""
