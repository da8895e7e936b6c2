"""Clouds as other software writes them."""

import json
import struct
import zipfile
from compression import zstd

import laspy
import numpy as np
import plyfile
import pyproj
import pytest
from commands import create_house, predict_cloud, run_command, write_tiles
from laspy.vlrs.known import WktCoordinateSystemVlr
from numpy.lib.recfunctions import unstructured_to_structured

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.contract.network import Prediction
from ovsegment_plugin.contract.products import Extract, Raster
from ovsegment_plugin.engine.cloud.opening import open_source
from ovsegment_plugin.engine.reporting import Reporter

SUFFIXES = [".las", ".laz", ".copc.laz"]


def copy_cloud(path, output):
    """Return all the points at `path` as a command reads and writes them."""
    return laspy.read(run_command(Extract, path, output, classes="200", invert=True)["output"])


def state_wkt(cloud, wkt, has_wkt_bit=True):
    cloud.vlrs.append(WktCoordinateSystemVlr(wkt))
    cloud.header.global_encoding.wkt = has_wkt_bit
    return cloud


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_las_1_0(tmp_path, suffix):
    laspy.convert(create_house(1, None), file_version="1.1").write(tmp_path / "in.las")
    content = bytearray((tmp_path / "in.las").read_bytes())
    content[25] = 0
    (tmp_path / "in.las").write_bytes(content)
    assert (
        np.sum(copy_cloud(tmp_path / "in.las", tmp_path / f"out{suffix}").classification == 6)
        == 576
    )


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("groups", [[[0], [1]], [[0], [0, 1]]], ids=["appended", "repeated"])
def test_extra_dimensions_in_two_records(tmp_path, suffix, groups):
    cloud = create_house(crs=None)
    cloud.add_extra_dims(
        [laspy.ExtraBytesParams("echo", "u2"), laspy.ExtraBytesParams("hag", "f8")]
    )
    cloud.echo, cloud.hag = np.arange(len(cloud)), np.arange(len(cloud)) / 4
    cloud.write(tmp_path / "in.las")
    entries = [struct.pack("<2xBx32s156x", *entry) for entry in ((3, b"echo"), (10, b"hag"))]
    records = b""
    for group in groups:
        payload = b"".join(entries[index] for index in group)
        records += struct.pack("<2x16sHH32x", b"LASF_Spec", 4, len(payload)) + payload
    header = bytearray((tmp_path / "in.las").read_bytes()[:375])
    struct.pack_into("<II", header, 96, 375 + len(records), 2)
    (tmp_path / "in.las").write_bytes(header + records + cloud.points.array.tobytes())
    result = copy_cloud(tmp_path / "in.las", tmp_path / f"out{suffix}")
    assert np.array_equal(result.hag * 4, result.echo) and result.echo.max() == 6399


@pytest.mark.parametrize("wkt", [pyproj.CRS(32632).to_wkt(), "not a CRS"], ids=["stale", "broken"])
def test_geotiff_keys_hold_unless_the_wkt_bit_selects_a_readable_wkt(tmp_path, wkt):
    cloud = laspy.convert(create_house(1, 2992), file_version="1.4")
    state_wkt(cloud, wkt, has_wkt_bit=wkt == "not a CRS").write(tmp_path / "in.las")
    for suffix in SUFFIXES[1:]:
        result = copy_cloud(tmp_path / "in.las", tmp_path / f"out{suffix[1]}{len(suffix)}{suffix}")
        assert result.header.parse_crs().to_epsg() == 2992


def test_a_wkt_adds_its_unit_of_heights_to_geotiff_keys_that_agree(tmp_path):
    wkt = pyproj.CRS("EPSG:26910+6360").to_wkt("WKT1_GDAL")
    state_wkt(create_house(1, 26910), wkt, has_wkt_bit=False).write(tmp_path / "in.las")
    source = open_source(tmp_path / "in.las", Reporter())
    assert source.metres_per_unit == pytest.approx([1, 1, 1200 / 3937])


@pytest.mark.parametrize("code", [6247, 9895])
def test_a_crs_with_no_wkt_1(tmp_path, code):
    result = predict_cloud(create_house(1, None), tmp_path, ".copc.laz", cloud_crs=f"EPSG:{code}")
    assert result.header.parse_crs().to_epsg() == code


def test_the_time_offset_of_las_1_5_is_converted_for_copc(tmp_path):
    cloud = laspy.convert(create_house(), file_version="1.5")
    cloud.header.global_encoding.gps_time_offset, cloud.header.gps_time_offset = True, 1400
    cloud.gps_time[:] = 25.5
    cloud.write(tmp_path / "in.las")
    result = copy_cloud(tmp_path / "in.las", tmp_path / "out.copc.laz")
    assert (result.gps_time + 1e9 == 1400e6 + 25.5).all()
    assert result.header.global_encoding.value & 0b100_0001 == 1


def test_one_crs_in_several_spellings_is_one_crs(tmp_path):
    crs = pyproj.CRS(25832)
    bound = crs.to_wkt("WKT1_GDAL").replace(',AUTHORITY["EPSG","6258"]', ",TOWGS84[0,0,0,0,0,0,0]")
    spellings = [crs.to_wkt(), crs.to_wkt("WKT1_GDAL"), crs.to_wkt("WKT1_ESRI"), bound]
    spellings.append(pyproj.CRS("EPSG:25832+7837").to_wkt())
    clouds = {
        f"wkt{index}": state_wkt(create_house(crs=None, east=40 * index), wkt)
        for index, wkt in enumerate(spellings, 1)
    }
    tiles = write_tiles(tmp_path / "tiles", keys=create_house(1, 25832), **clouds)
    assert run_command(Extract, tiles, tmp_path / "out", classes="6")["points"] == 6 * 576
    for other_crs in ("EPSG:25833", "EPSG:23032", "EPSG:25832+5783", "EPSG:25832+6360"):
        create_house(crs=other_crs, east=-40).write(tiles / "other.laz")
        with pytest.raises(InputError, match="state different"):
            run_command(Raster, tiles, tmp_path / "a.tif")


def test_a_zipped_virtual_cloud(tmp_path):
    tiles = write_tiles(tmp_path / "tiles", west=create_house(), east=create_house(east=40))
    run_command(Extract, tiles, tmp_path / "roofs.laz", classes="6")
    with zipfile.ZipFile(tmp_path / "survey.vpz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "roofs.vpc", "survey.vpc")
    assert (
        run_command(Extract, tmp_path / "survey.vpz", tmp_path / "out", classes="6")["points"]
        == 1152
    )


@pytest.mark.parametrize("encoding", [{"text": True}, {"byte_order": "<"}, {"byte_order": ">"}])
def test_ply_keeps_every_property(tmp_path, encoding):
    house = create_house()
    serial = np.arange(len(house))
    dtype = [*((axis, "f8") for axis in "xyz"), ("red", "u1"), ("green", "u1"), ("blue", "u1")]
    dtype += [("nx", "f4"), ("scalar_Classification", "f4"), ("scalar_Intensity", "f4")]
    columns = [
        house.xyz,
        serial % 256,
        serial % 7,
        serial % 9,
        serial / 8,
        house.classification,
        -serial,
    ]
    vertices = unstructured_to_structured(np.column_stack(columns), np.dtype(dtype))
    plyfile.PlyData([plyfile.PlyElement.describe(vertices, "vertex")], **encoding).write(
        tmp_path / "a.ply"
    )
    content = (tmp_path / "a.ply").read_bytes()
    (tmp_path / "a.ply").write_bytes(
        content.replace(b"element", "comment Gebäude\nelement".encode(), 1)
    )
    result = copy_cloud(tmp_path / "a.ply", tmp_path / "out.laz")
    assert np.allclose(result.xyz, house.xyz, rtol=0, atol=1e-4)
    assert np.array_equal(result.red, serial % 256 * 257) and np.array_equal(result.nx, serial / 8)
    assert np.array_equal(result.classification, house.classification)
    assert np.array_equal(result.input_scalar_Intensity, -serial)
    summary = run_command(Prediction, tmp_path / "a.ply", tmp_path / "b", cloud_crs="EPSG:32632")
    assert summary["classes"][2]["points"] == pytest.approx(576, abs=10)


@pytest.mark.parametrize(
    "faces", [[[0, 1, 2]] * 2, [[0, 1, 2], [0, 1, 2, 3]]], ids=["triangles", "mixed"]
)
def test_ply_mesh_gives_its_vertices(tmp_path, faces):
    vertices = unstructured_to_structured(np.eye(4, 3, dtype="f4"), names=["x", "y", "z"])
    rows = np.array([(face,) for face in faces], [("vertex_indices", object)])
    elements = (
        plyfile.PlyElement.describe(vertices, "vertex"),
        plyfile.PlyElement.describe(rows, "face"),
    )
    plyfile.PlyData(elements).write(tmp_path / "a.ply")
    assert np.allclose(copy_cloud(tmp_path / "a.ply", tmp_path / "out.las").xyz, np.eye(4, 3))


@pytest.mark.parametrize("data_type", ["laszip", "binary", "zstandard"])
def test_ept_is_read_as_one_cloud(tmp_path, data_type):
    house, root = create_house(1, None), tmp_path / "ept"
    for name in ("ept-data", "ept-hierarchy"):
        (root / name).mkdir(parents=True)
    for key, part in (("0-0-0-0", house[:400]), ("1-0-0-0", house[400:])):
        rows = np.rec.fromarrays([part.X, part.Y, part.Z, np.array(part.classification)]).tobytes()
        part.write(root / "ept-data" / f"{key}.laz")
        (root / "ept-data" / f"{key}.bin").write_bytes(rows)
        (root / "ept-data" / f"{key}.zst").write_bytes(zstd.compress(rows))
    (root / "ept-hierarchy/0-0-0-0.json").write_text('{"0-0-0-0": 400, "1-0-0-0": -1}')
    (root / "ept-hierarchy/1-0-0-0.json").write_text('{"1-0-0-0": 6000}')
    schema = [
        {"name": axis, "type": "signed", "size": 4, "scale": 0.001, "offset": offset}
        for axis, offset in zip("XYZ", house.header.offsets.tolist())
    ]
    metadata = {
        "dataType": data_type,
        "schema": [*schema, {"name": "Classification", "type": "unsigned", "size": 1}],
        "boundsConforming": [*house.xyz.min(axis=0), *house.xyz.max(axis=0)],
        "srs": {"authority": "EPSG", "horizontal": "32632"},
    }
    (root / "ept.json").write_text(json.dumps(metadata))
    for path in (root, root / "ept.json"):
        result = copy_cloud(path, tmp_path / "out.laz")
        assert np.allclose(result.xyz, house.xyz, rtol=0, atol=1e-4)
        assert np.array_equal(result.classification, house.classification)
        assert result.header.parse_crs().to_epsg() == 32632
    for node in root.glob("ept-data/1-*"):
        node.unlink()
    with pytest.raises(InputError, match="node 1-0-0-0"):
        open_source(root, Reporter())


@pytest.mark.parametrize(
    ("name", "expected"), [("a.e57", "E57"), ("a.xyz", "ASCII XYZ"), ("a.foo", ".foo")]
)
def test_an_unsupported_format_is_named(tmp_path, name, expected):
    (tmp_path / name).write_text("1 2 3\n")
    with pytest.raises(InputError, match=rf"not supported \({expected}\); convert it"):
        open_source(tmp_path / name, Reporter())
