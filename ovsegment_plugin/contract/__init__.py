"""What the plugin and the engine both know. Standard library only, Python 3.9."""
