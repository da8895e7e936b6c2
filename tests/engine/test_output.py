"""The output contract."""

import json
import struct
from xml.etree import ElementTree

import laspy
import numpy as np
import pyproj
import pytest
from laspy.vlrs.geotiff import GeoKeyEntryStruct
from laspy.vlrs.vlrlist import VLRList
from scenes import CAR, ROAD, field_points, flat_survey, make_cloud, survey_over

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.cloud import copc_writer, source
from ovsegment_plugin.engine.cloud.opening import open_source
from ovsegment_plugin.engine.cloud.provenance import read_provenance
from support import DATA, data

FORMATS = [".las", ".laz", ".copc.laz"]


def random_cloud(point_format, version):
    """Random values in every field, with no noise or withheld points."""
    cloud = make_cloud(field_points(), point_format, version, pyproj.CRS(32632))
    cloud.add_extra_dims(
        [
            laspy.ExtraBytesParams("echo", "f4", "Echo width", no_data=[-9]),
            laspy.ExtraBytesParams("scaled", "i2", scales=np.array([0.1]), offsets=np.array([5.0])),
        ]
    )
    random, records = np.random.default_rng(point_format), cloud.points.array
    for name in records.dtype.names[3:]:
        kind = records.dtype[name]
        values = np.frombuffer(random.bytes(len(records) * kind.itemsize), kind)
        records[name] = random.normal(size=len(records)) if kind.kind == "f" else values
    cloud.classification = random.choice([0, 2, 12], len(records))
    cloud.withheld[:] = 0
    cloud.vlrs.append(laspy.VLR("someone", 7, "Theirs", b"payload"))
    if version == "1.4":
        cloud.evlrs = VLRList([laspy.VLR("someone", 8, "Theirs too", b"long payload")])
    return cloud


def assert_attributes_survive(before, after, ordered):
    def order(cloud):
        if ordered:
            return slice(None)
        keys = [name for name in ("gps_time", "intensity", "red") if name in names]
        return np.lexsort([np.asarray(cloud[name]) for name in [*keys, "Z", "Y", "X"]])

    names = set(before.point_format.dimension_names) - {"classification"}
    old, new = before.points[order(before)], after.points[order(after)]
    for name in names:
        if name == "scan_angle_rank" and after.point_format.id >= 6:
            assert (np.rint(new["scan_angle"] * 0.006) == old[name]).all()
        elif name == "overlap":
            assert (new[name] == np.asarray(old[name]) | (old["classification"] == 12)).all()
        else:
            np.testing.assert_array_equal(np.asarray(new[name]), np.asarray(old[name]), name)
    assert (after.header.scales == before.header.scales).all()
    assert (after.header.offsets == before.header.offsets).all()
    assert after.header.global_encoding.gps_time_type == before.header.global_encoding.gps_time_type
    assert np.allclose([after.header.mins, after.header.maxs], [after.xyz.min(0), after.xyz.max(0)])


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("point_format", range(11))
def test_every_attribute_survives(tmp_path, monkeypatch, point_format, suffix):
    monkeypatch.setattr(source, "CHUNK_POINTS", 1500)
    version = "1.2" if point_format < 4 else "1.3" if point_format < 6 else "1.4"
    survey = flat_survey(tmp_path / "in", random_cloud(point_format, version))
    if point_format >= 9 and suffix == ".laz":
        with pytest.raises(InputError, match="several scanner channels"):
            survey.run(tmp_path / "o.laz")
        one_channel = random_cloud(point_format, version)
        one_channel.scanner_channel[:] = 2
        one_channel.write(survey.cloud)
    original = survey.cloud.read_bytes()
    before, after = laspy.read(survey.cloud), survey.run(tmp_path / f"o{suffix}", block_points=1000)

    assert survey.cloud.read_bytes() == original
    assert_attributes_survive(before, after, ordered=suffix != ".copc.laz")
    assert (after.classification == np.where(np.asarray(after.x) < 10, ROAD, CAR)).all()
    assert after.header.parse_crs().to_epsg() == 32632
    assert after.vlrs.get("WktCoordinateSystemVlr") and after.header.global_encoding.wkt
    assert after.vlrs.get_by_id("someone")[0].record_data == b"payload"
    assert after.vlrs.get("ExtraBytesVlr")[0].extra_bytes_structs[0].no_data == [-9]
    if version == "1.4":
        assert after.evlrs.get_by_id("someone")[0].record_data == b"long payload"
    if point_format < 6:
        assert np.sum(after.overlap) == np.sum(before.classification == 12)


@pytest.mark.parametrize("suffix", [".laz", ".copc.laz"])
@pytest.mark.parametrize("name", sorted(p.name for p in DATA.glob("las-files/*.la?")) or ["any"])
def test_files_from_other_software_survive(tmp_path, name, suffix):
    survey = survey_over(data(f"las-files/{name}"), tmp_path)
    lens = survey.folder / "colmap" / "cameras.txt"
    lens.write_text("1 SIMPLE_PINHOLE 80000 60000 80000 40000 30000\n")
    before, after = laspy.read(survey.cloud), survey.run(tmp_path / f"out{suffix}")
    assert_attributes_survive(before, after, ordered=suffix == ".laz")
    assert np.isin(after.classification, [ROAD, CAR]).any()
    if crs := before.header.parse_crs():
        assert after.header.parse_crs().axis_info[0].unit_conversion_factor == pytest.approx(
            crs.axis_info[0].unit_conversion_factor
        )


def test_an_old_format_stays_while_the_codes_fit(flat, tmp_path):
    result = flat.run(tmp_path / "out.laz", classes="road")
    assert (str(result.header.version), result.point_format.id) == ("1.2", 3)
    assert not list(result.point_format.extra_dimensions)
    assert set(np.unique(result.classification)) == {0, ROAD}


def test_waveforms_inside_a_file_stay_reachable(tmp_path):
    make_cloud(field_points(), 4, "1.3").write(tmp_path / "in.las")
    content = bytearray((tmp_path / "in.las").read_bytes())
    content[6] |= 2
    content[227:235] = struct.pack("<Q", len(content))
    content += struct.pack("<H16sHQ32s", 0, b"LASF_Spec", 65535, 5, b"") + b"waves"
    (tmp_path / "in.las").write_bytes(content)
    for suffix in FORMATS:
        result = survey_over(tmp_path / "in.las", tmp_path).run(tmp_path / f"out{suffix}")
        start = result.header.start_of_waveform_data_packet_record
        assert (tmp_path / f"out{suffix}").read_bytes()[start + 60 :][:5] == b"waves"


@pytest.mark.parametrize(
    ("keys", "units"),
    [
        ({3072: 2994}, [0.3048] * 3),
        ({3072: 26910, 4096: 6360}, [1, 1, 1200 / 3937]),
        ({3072: 26910, 4096: 5703, 4099: 9002}, [1, 1, 0.3048]),
        ({2048: 4269, 3072: 32767, 3074: 16010, 3076: 9002}, [0.3048] * 3),
    ],
)
def test_units_in_geotiff_keys_reach_the_engine_and_the_result(tmp_path, keys, units):
    cloud = make_cloud(field_points(), crs=pyproj.CRS(32632))
    directory = cloud.vlrs.get("GeoKeyDirectoryVlr")[0]
    entries = {1024: 1, **keys}
    directory.geo_keys = [GeoKeyEntryStruct(key, 0, 1, value) for key, value in entries.items()]
    directory.geo_keys_header.number_of_keys = len(entries)
    survey = flat_survey(tmp_path / "in", cloud)
    survey.run(tmp_path / "out.copc.laz")
    for path in (survey.cloud, tmp_path / "out.copc.laz"):
        assert open_source(path, None).metres_per_unit == pytest.approx(units, rel=1e-9)


@pytest.mark.parametrize(("rest", "expected"), [("keep", 4), ("clear", 1)])
def test_existing_classes(tmp_path, rest, expected):
    ground, cloud_above = field_points(), field_points(z=5.0)
    cloud = make_cloud(np.vstack([ground, cloud_above]), 6, "1.4")
    old = np.r_[np.resize([4, 4, 9], len(ground)), np.resize([7, 18, 5], len(cloud_above))]
    cloud.classification, cloud.withheld = old, old == 5
    survey = flat_survey(tmp_path / "in", cloud)
    result = survey.run(
        tmp_path / "o.laz", classes="road", keep="9", rest=rest, extra_dimensions=True
    )

    west = np.asarray(result.x) < 10
    assert (result.classification[(old == 4) & west] == ROAD).all()  # under the noise, yet seen
    assert (result.classification[(old == 4) & ~west] == expected).all()
    assert (result.classification[old != 4] == old[old != 4]).all()
    assert (result.previous_class == old).all()
    assert ((result.label == 1) == (result.classification == ROAD)).all()
    assert ((result.confidence > 50) == (result.label > 0)).all()


def test_a_result_can_be_classified_again(flat, tmp_path):
    first = flat.run(tmp_path / "first.copc.laz")
    assert list(first.point_format.extra_dimension_names) == ["confidence", "views", "label"]
    second = flat.run(
        tmp_path / "second.copc.laz", cloud=tmp_path / "first.copc.laz", classes="road"
    )
    added = ["confidence", "views", "label", "previous_class"]
    assert list(second.point_format.extra_dimension_names) == added
    assert (second.classification == second.previous_class).all()
    assert 'value="64" label="car"' in (tmp_path / "second.copc.qml").read_text()
    plain = flat.run(tmp_path / "third.laz", cloud=tmp_path / "second.copc.laz")
    assert not list(plain.point_format.extra_dimensions)


def test_someone_elses_dimension_of_our_name_is_kept(tmp_path):
    cloud = make_cloud(field_points())
    cloud.add_extra_dim(laspy.ExtraBytesParams("confidence", "f4"))
    cloud.confidence[:] = 0.25
    result = flat_survey(tmp_path / "in", cloud).run(tmp_path / "out.copc.laz")
    assert (result.confidence == 0.25).all() and (result.ov_confidence > 50).all()


def test_the_record_and_the_style_keep_names_as_text(flat, tmp_path):
    name = '<b>&"道路"'
    result = flat.run(tmp_path / "out.copc.laz", classes='"<b>&""道路"""=11, car=64, van=64')
    categories = ElementTree.parse(tmp_path / "out.copc.qml").findall("renderer//category")
    assert [(c.get("value"), c.get("label")) for c in categories] == [
        ("11", name),
        ("64", "car / van"),
    ]
    record = read_provenance(result.header)
    assert [row.name for row in record.classes] == [name, "car", "van"]
    assert (record.run["scorer"], record.run["options"]["voting"]) == ("masks", "soft")
    assert tmp_path.name not in json.dumps(record.run)


def test_a_record_of_format_1_opens():
    header = laspy.LasHeader()
    stored = (
        b'{"format": 1, "classes": [{"name": "car", "wordings": ["car"], "code": 64, '
        b'"colour": "#1f78ff"}], "dimensions": {"label": "ov_label"}, "run": {"scorer": "masks"}}'
    )
    header.vlrs.extend(laspy.VLR("ovsegment", 1, "", part) for part in (stored[:50], stored[50:]))
    record = read_provenance(header)
    assert (record.classes[0].code, record.dimensions) == (64, {"label": "ov_label"})


@pytest.mark.parametrize("block_points", [2000, 10**6])
def test_copc_is_a_sound_octree(town, tmp_path, monkeypatch, block_points):
    monkeypatch.setattr(copc_writer, "LEAF_POINTS", 500)
    whole = town.run(tmp_path / "out.copc.laz", block_points=block_points)
    with laspy.CopcReader.open(tmp_path / "out.copc.laz") as reader:
        info, entries = reader.copc_info, reader.root_page.entries
        keys = {(key.level, key.x, key.y, key.z) for key in entries}
        assert max(keys)[0] >= 2
        assert all((n - 1, x // 2, y // 2, z // 2) in keys for n, x, y, z in keys if n)
        start = 0
        for key, entry in sorted(entries.items(), key=lambda item: item[1].offset):
            side = 2 * info.halfsize / 2**key.level
            inside = whole.xyz[start : start + entry.point_count] - info.center + info.halfsize
            assert (np.abs(inside / side - (key.x, key.y, key.z) - 0.5) <= 0.5 + 1e-6).all()
            start += entry.point_count
        assert start == len(whole.points) == len(town.truth())
        low = whole.header.mins[:2] + 5.0005
        box = laspy.copc.Bounds(low, low + 11)
        wanted = ((whole.xyz[:, :2] >= box.mins) & (whole.xyz[:, :2] <= box.maxs)).all(axis=1)
        assert len(reader.query(box)) == pytest.approx(wanted.sum(), abs=5)


def test_a_stale_index_of_our_result_goes_but_another_file_stays(flat, tmp_path):
    flat.run(tmp_path / "out.laz")
    index = tmp_path / "out.copc.laz"
    laspy.read(flat.cloud).write(index)  # as QGIS's index is: the same points, without our record
    flat.run(tmp_path / "out.laz")
    assert not index.exists()
    flat.run(index)
    flat.run(tmp_path / "out.laz")
    assert index.exists() and "in place of out.laz" in flat.summary["warnings"][0]


def test_wrong_header_bounds_and_a_far_stray_point_do_no_harm(tmp_path):
    survey = flat_survey(tmp_path / "in")
    make_cloud(np.vstack([field_points(), [-2e6, 1e6, 0]])).write(survey.cloud)
    with survey.cloud.open("r+b") as file:
        file.seek(179)
        file.write(bytes(48))
    result = survey.run(tmp_path / "out.copc.laz", block_points=1000)
    assert np.bincount(result.classification)[[0, ROAD, CAR]].tolist() == [1, 3200, 3200]
