"""Classifies an area from the points near it and from its best views only."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...contract.atomic_write import publish_files
from ...contract.cloud_options import CloudOptions
from ...contract.errors import InputError
from ...contract.preview import Preview, votes_path
from ..cloud.area import Area, area_bounds, read_area
from ..cloud.blocks import Chunk, IndexedCloud
from ..cloud.part import EmptyPart, within
from ..cloud.source import Source
from ..cloud.tiles import open_cloud
from ..cloud.write import create_style, publish_cloud, summarise, write_cloud
from ..ownership import check_replaceable
from ..pipeline import Labelled, label_cloud
from ..reporting import Reporter
from .votes import write_votes

# Metres of cloud round the area and each example, for the terrain and for what hides them.
MARGIN = 15.0


def preview(task: Preview, report: Reporter, work: Path | None) -> dict[str, Any]:
    source = open_cloud(Path(task.cloud), CloudOptions.from_task(task), report)
    area, output = read_area(task.area, source, Reporter()), Path(task.output)
    check_replaceable(output, task.overwrite)

    def write(labelled: Labelled) -> dict[str, Any]:
        cloud, table, counts = labelled.cloud, labelled.table, labelled.counts
        write_votes(cloud.folder / "votes", labelled)
        draft, shown = cloud.folder / output.name, _only(cloud, area) if area else cloud
        write_cloud(shown, table, labelled.run, False, draft, output, report)
        style = create_style(cloud, table, counts)
        paths = publish_cloud(draft, output, style, task.overwrite, report)
        publish_files({votes_path(output): cloud.folder / "votes"})
        labelled_points = int(counts.by_label[1:].sum())
        in_area = {"points": counts.selected, "unlabelled": counts.selected - labelled_points}
        return paths | summarise(table, counts) | in_area

    try:
        near = within(source, _boxes(task, source))
        return label_cloud(task, near, report, work, write, hasty=True)
    except EmptyPart:
        raise InputError(
            f"No point of {source.path} lies in the area of interest; check its place and CRS."
        ) from None


def _boxes(task: Preview, source: Source) -> np.ndarray:
    margin = np.tile(MARGIN / source.metres_per_unit[:2], 2)
    boxes = [area_bounds(task.area, source)]
    if task.examples:
        import shapely

        from ..teaching.examples import read_examples

        examples = read_examples(task.examples, source, Reporter())
        # On a grid, many examples make few boxes.
        own = shapely.bounds(examples.shapes if examples else []).reshape(-1, 4) / margin
        boxes += list(np.unique(np.floor(own) + (0, 0, 1, 1), axis=0) * margin)
    return np.array(boxes) + margin * np.array([-1, -1, 1, 1])


def _only(cloud: IndexedCloud, area: Area) -> IndexedCloud:
    """Drop the records outside the area. Only the write stage can use the cloud after that."""
    blocks = {}
    for key, block in cloud.all_blocks.items():
        records = cloud.records(block)
        if (inside := area(cloud.source.world(records))).any():
            own = replace(block, folder=block.folder / "shown")
            own.folder.mkdir(exist_ok=True)
            own.save(results=block.load("results")[inside])
            (own.folder / "records").write_bytes(records[inside].data)
            blocks[key] = replace(own, parts=[(Chunk(own.folder / "records", 0), 0, inside.sum())])
    return replace(cloud, all_blocks=blocks)
