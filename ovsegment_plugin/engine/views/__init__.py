"""The pictures that see the cloud, and the tiles cut from them."""
