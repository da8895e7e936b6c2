"""What is on this computer: the catalogue's models, and the cache. Neither needs the network."""

from typing import Any

from ...contract.cache_options import CacheQuery
from ...contract.catalogue import CATALOGUE, Model
from . import hub
from .cache import FeatureCache


def describe_models() -> dict[str, Any]:
    return {"models": [_describe(model) for model in CATALOGUE.values()]}


def is_downloaded(model: Model) -> bool:
    folder = hub.copied_folder(model.repository)
    folder = folder or hub.cached_snapshot(model.repository, model.revision)
    return bool(folder and hub.is_complete(folder, model.family))


def _describe(model: Model) -> dict[str, Any]:
    folder = hub.cached_snapshot(model.repository, model.revision)
    return {
        "name": model.name,
        "checkpoint": model.repository,
        "revision": folder.name if folder else model.revision,
        "licence": model.licence,
        "megabytes": model.megabytes,
        "hardware": model.hardware,
        "downloaded": is_downloaded(model),
        "accuracy": model.accuracy if model.family.reads_text else "(a companion)",
    }


def describe_cache(query: CacheQuery, *_: object) -> dict[str, Any]:
    cache = FeatureCache(query.cache, 0)
    sizes = [status.st_size for _, status in cache.entries()]
    if query.clear:
        cache.clear()
    found = {"entries": len(sizes), "bytes": sum(sizes), "cleared": query.clear}
    return {"folder": str(cache.folder), **found}
