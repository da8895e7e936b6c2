"""The entry point that QGIS calls."""


def classFactory(iface: object) -> object:
    """Return the plugin. `iface` is None under qgis_process."""
    from .ovsegment_plugin.plugin import Plugin

    return Plugin(iface)
