"""Each camera format: real exports, the same cameras written every way, and damaged files."""

import contextlib
import json
import zipfile
from dataclasses import replace

import numpy as np
import pyproj
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import described, read_set
from scipy.spatial.transform import Rotation

from benchmarks import camera_writers as writers
from ovsegment_plugin.contract.camera_options import CameraQuery
from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.cameras.camera import Camera
from ovsegment_plugin.engine.cameras.frames import to_frame
from ovsegment_plugin.engine.cameras.lens import Lens
from ovsegment_plugin.engine.cameras.reading import read_cameras
from ovsegment_plugin.engine.cloud.crs import Frame
from ovsegment_plugin.engine.cloud.units import get_crs_units
from support import data

UTM = "EPSG:32618"
SITE = np.array([583_000.0, 4_507_000.0, 20.0])  # 1 degree off the zone's meridian
LENS = Lens(400, 300, 310, 310, 203, 148, radial=(-0.1, 0.03, 0.01), tangential=(0.004, -0.002))


def flight(seed=0, count=4):
    random = np.random.default_rng(seed)
    turns = Rotation.from_rotvec(random.normal(0, (0.1, 0.1, 2), (count, 3))).as_matrix()
    centres = SITE + random.normal((0, 0, 80), 5, (count, 3))
    return [Camera(f"p{n}.jpg", LENS, writers.F @ turns[n], centres[n]) for n in range(count)]


def misfit(path, cameras, into=UTM, **options):
    """The most pixels by which the cameras in `path`, moved `into` a CRS, miss some points."""
    points = SITE + np.random.default_rng(0).uniform(-10, 10, (20, 3))
    target = pyproj.CRS(into or UTM)
    frame = Frame(np.zeros(3), get_crs_units(target))
    x, y = pyproj.Transformer.from_crs(UTM, target, always_xy=True).transform(*points.T[:2])
    local = np.column_stack([x, y, points[:, 2] / frame.metres_per_unit[2]]) * frame.metres_per_unit
    found = read_cameras(CameraQuery(str(path), **options))
    read = to_frame(found, target if into else None, frame, local[0])
    return max(
        np.abs(a.world_to_pixel(points) - b.world_to_pixel(local))[:, :2].max()
        for a, b in zip(cameras, read, strict=True)
    )


@pytest.mark.parametrize(
    ("path", "photos", "listed"),
    [
        ("metashape_xml/easyidp_wheat", 138, 6.0),
        ("metashape_xml/easyidp_goya/chunk.xml", 256, 8.6),
        ("odm/biomarscan3d", 11, 0.04),
        ("odm/opensfm_berlin", 3, 1.8),
        ("pix4d/uav_research_oblique", 1265, 0.25),
        ("blocksexchange/triangulation_projection", 13, 0.72),
        ("opk/ign_borea/23FD1305_alt_2.OPK", 805, 0.35),
    ],
)
def test_real_exports_meet_their_check_points(path, photos, listed):
    path = data(f"cameras/{path}")
    summary = described(path, check=(path if path.is_dir() else path.parent) / "checks.csv")
    assert summary["photos"] == photos and summary["rms_px"] <= 1.2 * listed


@pytest.mark.parametrize(
    ("path", "photos"),
    [
        ("metashape_xml/geomapi", 78),
        ("metashape_opk/potree_sfm", 1176),
        ("pix4d/easyidp/test_pmatrix.txt", 168),
        ("opf/opf_spec_examples", 3),
        ("blocksexchange/great_wall", 2198),
        ("realitycapture/geomapi/parking.csv", 706),
        ("opk/orthority_ngi", 4),
    ],
)
def test_other_real_exports_are_listed(path, photos):
    assert described(data(f"cameras/{path}"))["photos"] == photos


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("odm/orthority/odm_xyz_opk.csv", "odm/orthority"),
        ("opk/ign_borea/23FD1305_alt_NCPOKXYZ.OPK", "opk/ign_borea/23FD1305_alt_2.OPK"),
        ("realitycapture/geomapi", "realitycapture/geomapi/parking.csv"),
    ],
)
def test_two_real_exports_of_one_block_agree(first, second):
    def poses(path):
        cameras = described(data(f"cameras/{path}"), footprints=True)["cameras"]
        return {c["name"].removesuffix(".JPG"): [*c["position"], c["tilt"]] for c in cameras}

    some, more = poses(first), poses(second)
    shared = some.keys() & more.keys()
    assert len(shared) > 1
    assert all(some[name] == pytest.approx(more[name], abs=0.11) for name in shared)


@pytest.mark.parametrize("crs", [UTM, "EPSG:2263", "EPSG:3857", None])
@pytest.mark.parametrize("write", writers.WRITERS)
def test_every_format_gives_the_same_pixels_in_any_crs(tmp_path, write, crs):
    cameras = flight()
    write(tmp_path, cameras, UTM)
    assert misfit(tmp_path, cameras, crs, crs=UTM) < 0.1


def test_poses_in_feet_go_onto_a_cloud_in_metres(tmp_path):
    cameras, to_feet = flight(), pyproj.Transformer.from_crs(UTM, 2263, always_xy=True)
    in_feet = [
        replace(camera, centre=camera.centre * (1, 1, 3937 / 1200))
        for camera in writers.moved(cameras, to_feet)
    ]
    assert misfit(writers.opk(tmp_path, in_feet, ""), cameras, crs="EPSG:2263") < 0.1


@pytest.mark.parametrize("kind", ["psx", "psz"])
def test_metashape_projects_name_their_photos_folders(tmp_path, kind):
    cameras = flight()
    climb = "../../../" * (kind == "psx")
    paths = "".join(
        f'<camera camera_id="{n}"><photo path="{climb}day {n}/A.JPG"/></camera>' for n in range(4)
    )
    frame = f"<frame><cameras>{paths}</cameras></frame>"

    def pack(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("doc.xml", text)

    def chunk(frames):
        return writers.metashape_xml(cameras, UTM).replace(
            "<chunk>", f'<chunk id="1"><frames>{frames}</frames>'
        )

    project = '<document><chunks active_id="1"><chunk id="0"/>{}</chunks></document>'
    if kind == "psz":
        pack("a.psz", project.format(chunk(frame)))
    else:
        (tmp_path / "a.psx").write_text('<document path="{projectname}.files/project.zip"/>')
        pack("a.files/project.zip", project.format('<chunk id="1" path="1/chunk.zip"/>'))
        pack("a.files/1/chunk.zip", chunk('<frame path="0/frame.zip"/>'))
        pack("a.files/1/0/frame.zip", frame)
    assert misfit(tmp_path, cameras) < 0.1
    assert read_set(tmp_path)[2].name == "day 2/A.JPG"


@pytest.mark.parametrize(("version", "order"), [("0.9.1", "p1 p2"), ("1.2.0", "p2 p1")])
def test_old_photoscan_files(tmp_path, version, order):
    (camera,), (a, b) = flight(count=1), order.split()
    pose = np.vstack([np.column_stack([camera.rotation.T, camera.centre / 2]), (0, 0, 0, 1)])
    (tmp_path / "a.xml").write_text(
        f'<document version="{version}"><chunk><sensors><sensor id="0"><calibration>'
        '<resolution width="400" height="300"/><fx>310</fx><fy>310</fy><cx>203</cx><cy>148</cy>'
        f"<k1>-0.1</k1><k2>0.03</k2><k3>0.01</k3><{a}>0.004</{a}><{b}>-0.002</{b}></calibration>"
        '</sensor></sensors><cameras><camera id="0" sensor_id="0" label="a"><transform>'
        f"{' '.join(map(str, pose.ravel()))}</transform></camera>"
        '<camera id="1" sensor_id="0" label="unaligned"/></cameras>'
        "<transform>2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1</transform></chunk></document>"
    )
    assert misfit(tmp_path, [camera]) < 1e-3 and described(tmp_path)["unoriented"] == 1


def test_odms_two_frames_are_told_apart(tmp_path):
    cameras, offset = flight(), SITE[:2]
    (tmp_path / "opensfm").mkdir()
    path = writers.opensfm(tmp_path / "opensfm", cameras, UTM)
    (part,) = json.loads(path.read_text())
    topocentric = path.rename(path.with_name("reconstruction.topocentric.json"))
    for camera in cameras:
        part["shots"][camera.name] |= {
            "rotation": Rotation.from_matrix(camera.rotation).as_rotvec().tolist(),
            "translation": (-camera.rotation @ (camera.centre - np.r_[offset, 0])).tolist(),
        }
    path.write_text(json.dumps([part]))
    with pytest.raises(InputError, match=r"coords\.txt"):
        read_set(tmp_path)
    (tmp_path / "odm_georeferencing").mkdir()
    (tmp_path / "odm_georeferencing/coords.txt").write_text("WGS84 UTM 18N\n583000 4507000\n")
    assert misfit(tmp_path, cameras) < 1e-3 and misfit(topocentric, cameras) < 0.1


@pytest.mark.parametrize("turned_by", ["+proj=cart +ellps=WGS84", "local"])
def test_a_block_in_degrees_has_rotations_from_either_frame(tmp_path, turned_by):
    cameras, to_degrees = flight(), pyproj.Transformer.from_crs(UTM, 4326, always_xy=True)
    if turned_by == "local":
        turned = read_set(writers.opensfm(tmp_path, cameras, UTM))
    else:
        turned = writers.moved(cameras, pyproj.Transformer.from_crs(UTM, 4978, always_xy=True))
    stated = [
        replace(a, centre=np.array(to_degrees.transform(*b.centre)))
        for a, b in zip(turned, cameras)
    ]
    assert misfit(writers.blocks_exchange(tmp_path, stated, "EPSG:4326"), cameras) < 0.1


def test_realitycaptures_csv_of_heading_pitch_and_roll(tmp_path):
    cameras = flight()
    writers.reality_capture(tmp_path, cameras, UTM)
    lines = ["#name,x,y,alt,heading,pitch,roll,f,px,py,k1,k2,k3,k4,t1,t2"]
    for camera in cameras:
        m = writers.F @ camera.rotation
        angles = np.arctan2(m[1, 0], m[1, 1]), np.arcsin(m[1, 2]), -np.arctan2(m[0, 2], m[2, 2])
        lens = (310 * 36 / 400, 3 / 400, -2 / 400, -0.1, 0.03, 0.01, 0, -0.002, 0.004)
        lines.append(",".join(map(str, [camera.name, *camera.centre, *np.degrees(angles), *lens])))
    (tmp_path / "a.csv").write_text("\n".join(lines))
    assert misfit(tmp_path / "a.csv", cameras) < 1e-3


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeffFlight 7\r\n\r\n" + text.replace("\n", "\r\n\r\n").upper(),
        lambda text: text.replace(",", ";").replace(".", ",").replace(",jpg", ".jpg") + ";;;;;;\n",
        lambda text: "# " + text.replace(",", ", ", 6).replace(",", "\t").replace("\t ", ", "),
        lambda text: text.replace(",", "   ").replace("kappa", "Kappa [deg]"),
        lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines()),
    ],
)
def test_opk_tables_as_people_save_them(tmp_path, change):
    path = writers.opk(tmp_path, flight(), UTM)
    path.write_bytes(change(path.read_text()).encode())
    assert misfit(path, flight()) < 1e-3


def strips(tmp_path, scale, header="name x y z omega phi kappa\n"):
    rows = (
        f"p{n} {50 * (n // 5)} {20 * (n % 5)} 100 {0.5 * scale} 0 {(89, 269)[n // 5] * scale}\n"
        for n in range(10)
    )
    writers.opk(tmp_path, flight(), UTM).write_text(header + "".join(rows))
    return tmp_path / "poses.csv"


@pytest.mark.parametrize(("unit", "scale"), [("gon", 1 / 0.9), ("radians", np.pi / 180)])
def test_an_angle_unit_in_doubt_is_asked_for(tmp_path, unit, scale):
    expected = read_set(strips(tmp_path, 1))[7].rotation
    with pytest.raises(InputError, match=f"--angles {unit}"):
        read_set(strips(tmp_path, scale))
    assert read_set(strips(tmp_path, scale), angles=unit)[7].rotation == pytest.approx(expected)
    titled = strips(tmp_path, scale, f"name x y z omega phi kappa({unit})\n")
    assert read_set(titled)[7].rotation == pytest.approx(expected)


def test_what_a_table_leaves_open_is_asked_for(tmp_path):
    with pytest.raises(InputError, match="--columns"):
        read_set(strips(tmp_path, 1, ""))
    assert read_set(tmp_path / "poses.csv", columns="name y x z omega phi kappa")[1].centre[0] == 20
    with pytest.raises(InputError, match="gimbal"):
        read_set(strips(tmp_path, 1, "name lon lat alt yaw pitch roll\n"))
    path = strips(tmp_path, 1)
    with pytest.raises(InputError, match="in degrees"):
        read_set(path, crs="EPSG:4326")
    (tmp_path / "other.txt").write_text("width: 400\nheight: 300\nfocal: 4,5\npixel_size: 0,01")
    with pytest.raises(InputError, match="2 camera descriptions"):
        read_set(path)
    assert read_set(path, lens=tmp_path / "other.txt")[0].lens.fx == 450
    for name in ("other.txt", "camera.txt"):
        (tmp_path / name).unlink()
    with pytest.raises(InputError, match="--lens"):
        read_set(path)


@pytest.mark.parametrize(
    "write", [writers.metashape, writers.blocks_exchange, writers.reality_capture]
)
@pytest.mark.parametrize("entity", ['"lol"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_refused(tmp_path, write, entity):
    path = write(tmp_path, flight(), UTM)
    path.write_text(f"<!DOCTYPE x [<!ENTITY a {entity}>]>" + path.read_text())
    with pytest.raises(InputError, match="entities"):
        read_set(path)


@pytest.mark.parametrize("write", writers.WRITERS)
@settings(max_examples=40)
@given(st.data())
def test_damaged_files_are_read_or_refused(tmp_path_factory, write, source):
    folder = tmp_path_factory.mktemp("cameras")
    path = write(folder, flight(count=2), UTM)
    victim = source.draw(st.sampled_from(sorted(folder.iterdir())))
    content = bytearray(victim.read_bytes())
    at = source.draw(st.integers(0, len(content) - 1))
    junk = st.sampled_from(
        [b"", b"0", b"nan", b"-", b"1e999", b'"', b"<", b"\n", b"\xff", b"\0", b"[]"]
    )
    content[at : at + source.draw(st.sampled_from([1, 4, 30, 10**6]))] = source.draw(junk)
    victim.write_bytes(content)
    with contextlib.suppress(InputError):
        assert all(np.isfinite(camera.packed[0]).all() for camera in read_set(path))


def test_footprints_lie_where_the_photos_corners_are(tmp_path):
    cameras = flight()
    found = described(writers.metashape(tmp_path, cameras, UTM), footprints=True, ground=20.0)
    assert pyproj.CRS(found["map_crs"]) == pyproj.CRS(UTM)
    for camera, entry in zip(cameras, found["cameras"], strict=True):
        corners = np.column_stack([entry["footprint"][::2], np.full(4, 20)])
        expected = [(0, 0), (400, 0), (400, 300), (0, 300)]
        assert np.abs(camera.world_to_pixel(corners)[:, :2] - expected).max() < 0.2


@pytest.mark.parametrize("missing", ["kappa", "z"])
def test_a_pose_table_names_its_missing_column(tmp_path, missing):
    titles = [name for name in ("x", "y", "z", "omega", "phi", "kappa") if name != missing]
    (tmp_path / "poses.csv").write_text(f"name,{','.join(titles)}\na.jpg,1,2,3,4,5\n")
    with pytest.raises(InputError, match=rf"(no column for|names the columns) {missing};"):
        read_set(tmp_path / "poses.csv")
