"""The VLR that records how a cloud was classified."""

import json
from dataclasses import asdict, dataclass
from typing import Any

import laspy

from ...contract.classes import ClassRow

USER_ID, RECORD_ID = "ovsegment", 1
RESULT_FORMAT = 1
_MAX_VLR_BYTES = 65_535


@dataclass(frozen=True)
class Provenance:
    """`dimensions` maps each dimension that the run added to its name in the file."""

    classes: list[ClassRow]
    dimensions: dict[str, str]
    run: dict[str, Any]

    def to_vlrs(self) -> list[laspy.VLR]:
        """JSON, split over as many records as it needs."""
        data = json.dumps({"format": RESULT_FORMAT, **asdict(self)}).encode()
        return [
            laspy.VLR(USER_ID, RECORD_ID, "Classes, model and options", data[at:][:_MAX_VLR_BYTES])
            for at in range(0, len(data), _MAX_VLR_BYTES)
        ]


def read_provenance(header: laspy.LasHeader) -> Provenance | None:
    """What an earlier run recorded, or None for a cloud from elsewhere or a damaged record."""
    records = [vlr for vlr in [*header.vlrs, *(header.evlrs or [])] if vlr.user_id == USER_ID]
    try:
        values = json.loads(b"".join(vlr.record_data for vlr in records))
        classes = [
            ClassRow(
                row["name"],
                tuple(row["wordings"]),
                row["code"],
                row["colour"],
                row.get("placement", ""),
                row.get("scale", ""),
            )
            for row in values["classes"]
        ]
        return Provenance(classes, dict(values["dimensions"]), values["run"])
    except ValueError, KeyError, TypeError:
        return None
