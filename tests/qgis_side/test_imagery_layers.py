"""Rasters, services, tiles, areas and camera layers as QGIS holds them."""

import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QBuffer, QSize
from qgis_support import GRASS, ROAD, drawn_colours, in_engine, legend, wait_until

from ovsegment_plugin.gui.map_layers import open_cloud_layer
from support import ROOT

pytestmark = pytest.mark.usefixtures("project")
HALF_WORLD = 20037508.342789244
CAPABILITIES = """<WMS_Capabilities version="1.3.0" xmlns:xlink="http://www.w3.org/1999/xlink">
<Service><Name>WMS</Name><Title>t</Title></Service><Capability><Request><GetMap>
<Format>image/png</Format><DCPType><HTTP><Get><OnlineResource xlink:href="{}/wms?"/></Get></HTTP>
</DCPType></GetMap></Request><Layer><Name>ortho</Name><Title>ortho</Title><CRS>EPSG:3857</CRS>
<BoundingBox CRS="EPSG:3857" minx="-2e7" miny="-2e7" maxx="2e7" maxy="2e7"/></Layer></Capability>
</WMS_Capabilities>"""


def run(parameters, algorithm="classify", **options):
    import processing

    return processing.run(f"ovsegment:{algorithm}", parameters, **options)


def with_benchmarks(code, *arguments):
    return in_engine(f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{code}", *arguments)


@pytest.fixture(scope="module")
def ortho(town, tmp_path_factory):
    path = tmp_path_factory.mktemp("ortho") / "ortho.tif"
    with_benchmarks(
        "from benchmarks.orthophotos import *\n"
        "write_orthophoto(sys.argv[1], sys.argv[2], 'EPSG:3857', 0.15)",
        town / "cloud.laz",
        path,
    )
    return path


@pytest.fixture
def server(app, ortho):
    """A WMS and an XYZ service of the orthophoto on this computer, and what was asked of them."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = {k.upper(): v for k, v in parse_qsl(urlsplit(self.path).query)}
            if query.get("REQUEST") == "GetCapabilities":
                return self.reply("text/xml", CAPABILITIES.format(address).encode())
            if query:
                box, size = map(float, query["BBOX"].split(",")), (query["WIDTH"], query["HEIGHT"])
            else:
                zoom, x, y = map(int, self.path.strip("/").split("/"))
                side, size = 2 * HALF_WORLD / 2**zoom, (256, 256)
                west, north = x * side - HALF_WORLD, HALF_WORLD - y * side
                box = (west, north - side, west + side, north)
            asked.append(extent := QgsRectangle(*box))
            layer, picture = QgsRasterLayer(str(ortho)), QBuffer()
            block = layer.renderer().block(1, extent, *map(int, size))
            block.image().save(picture, "PNG")
            self.reply("image/png", bytes(picture.data()))

        def reply(self, kind, content):
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as service:
        address = f"http://127.0.0.1:{service.server_port}"
        threading.Thread(target=service.serve_forever, daemon=True).start()
        yield address, asked
        service.shutdown()


@pytest.mark.parametrize("kind", ["file", "xyz", "wms"])
def test_any_raster_layer_is_an_orthophoto(town, ortho, server, project, tmp_path, kind):
    address, asked = server
    sources = {
        "xyz": f"type=xyz&zmax=20&url={quote(address + '/{z}/{x}/{y}', safe=':/')}",
        "wms": f"crs=EPSG:3857&format=image/png&layers=ortho&styles&url={address}/wms",
    }
    layer = QgsRasterLayer(
        sources.get(kind, str(ortho)), kind, "wms" if kind in sources else "gdal"
    )
    assert layer.isValid()
    project.addMapLayer(layer)
    feedback = QgsProcessingFeedback()
    parameters = {"INPUT": str(town / "cloud.laz"), "CLASSES": "road, grass", "ORTHO": [layer]}
    files = {"OUTPUT": "TEMPORARY_OUTPUT", "OVERLAY": str(tmp_path / "fit.png")}
    result = run(parameters | files, feedback=feedback)
    assert "could not be checked" not in feedback.textLog() and Path(result["OVERLAY"]).exists()
    colours = drawn_colours(open_cloud_layer(result["OUTPUT"]))
    assert colours[ROAD] > 0.2 and colours[GRASS] > 0.12
    needed = QgsRasterLayer(str(ortho)).extent().buffered(100)
    assert bool(asked) == (kind != "file") and all(map(needed.intersects, asked))


def test_an_extent_in_another_crs_limits_the_run(parameters):
    whole = run(parameters)["LABELLED"]
    west_half = run(parameters | {"EXTENT": "8.99,9.000272,48,49 [EPSG:4326]"})["LABELLED"]
    assert 0.35 < west_half / whole < 0.65


def test_a_virtual_point_cloud_gives_one_that_qgis_draws(parameters, project, tmp_path):
    import processing

    wrench, folder = Path(QgsApplication.libexecPath(), "pdal_wrench"), tmp_path / "tiles"
    subprocess.run(
        [wrench, "tile", "--length=25", f"--output={folder}", parameters["INPUT"]], check=True
    )
    tiles = sorted(folder.glob("*.las"))
    subprocess.run([wrench, "build_vpc", f"--output={tmp_path / 'in.vpc'}", *tiles], check=True)
    source = project.addMapLayer(open_cloud_layer(str(tmp_path / "in.vpc")))
    source.setCrs(QgsCoordinateReferenceSystem("EPSG:32632"))  # which the tiles have lost
    output = QgsProcessingOutputLayerDefinition(str(tmp_path / "result.vpc"), project)
    processing.runAndLoadResults(
        "ovsegment:classify", parameters | {"INPUT": source, "OUTPUT": output}
    )
    (layer,) = (layer for layer in project.mapLayers().values() if layer is not source)
    assert len(list((tmp_path / "result").glob("*.copc.laz"))) == len(tiles) > 1
    assert layer.pointCount() == source.pointCount() and layer.crs().authid() == "EPSG:32632"
    assert legend(layer)[11] == "road"

    def road_is_drawn():
        """Tiles load once they have been asked for, and only when zoomed in."""
        settings = QgsMapSettings()
        settings.setLayers([layer])
        settings.setDestinationCrs(layer.crs())
        settings.setExtent(QgsRectangle(500_016, 5_400_016, 500_024, 5_400_024))
        settings.setOutputSize(QSize(40, 40))
        job = QgsMapRendererSequentialJob(settings)
        job.start()
        job.waitForFinished()
        return job.renderedImage().pixelColor(20, 20).name() == ROAD

    wait_until(road_is_drawn, 20)
    again = run(parameters | {"INPUT": source, "OUTPUT": str(tmp_path / "result.vpc")})
    assert Path(again["OUTPUT"]).name == "result_2.vpc"


def test_a_layer_of_poses_gives_the_same_labels_and_loads_as_footprints(
    parameters, project, town, tmp_path
):
    with_benchmarks(
        "import pathlib; from benchmarks.camera_writers import opk\n"
        "from ovsegment_plugin.contract.camera_options import CameraQuery\n"
        "from ovsegment_plugin.engine.cameras.reading import read_cameras\n"
        "opk(pathlib.Path(sys.argv[2]), read_cameras(CameraQuery(sys.argv[1])).cameras, '')",
        town,
        tmp_path,
    )
    uri = f"{(tmp_path / 'poses.csv').as_uri()}?xField=x&yField=y&crs=EPSG:32632"
    poses = project.addMapLayer(QgsVectorLayer(uri, "poses", "delimitedtext"))
    cameras = {"CAMERA_LAYER": poses, "LENS": str(tmp_path / "camera.txt")}
    assert run(parameters | cameras | {"CAMERAS": ""})["LABELLED"] == run(parameters)["LABELLED"]
    with pytest.raises(QgsProcessingException, match="given twice"):
        run(parameters | cameras)

    outputs = {"OUTPUT": "TEMPORARY_OUTPUT", "FOOTPRINTS": "TEMPORARY_OUTPUT"}
    loaded = run(cameras | outputs | {"INPUT": parameters["INPUT"]}, "loadcameras")
    assert loaded["OUTPUT"].featureCount() == loaded["FOOTPRINTS"].featureCount() == 5
    assert loaded["FOOTPRINTS"].crs() == QgsCoordinateReferenceSystem("EPSG:32632")
    (nadir,) = loaded["FOOTPRINTS"].getFeatures("photo = 'nadir_0000.jpg'")
    assert nadir["tilt"] < 2 and nadir.geometry().area() == pytest.approx(84 * 63, rel=0.08)
