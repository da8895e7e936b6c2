import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from ovsegment_plugin.contract.errors import InputError
from ovsegment_plugin.engine.cameras.camera import Camera
from ovsegment_plugin.engine.cameras.lens import Lens
from ovsegment_plugin.engine.views import photos
from ovsegment_plugin.engine.views.files import PictureFiles
from ovsegment_plugin.engine.views.tiles import PATCH, Tiling, tile_grid
from ovsegment_plugin.engine.views.view import View

STORED = np.kron(np.arange(6).reshape(2, 3) * 50, np.ones((32, 32))).astype(np.uint8)


def camera(width=96, height=64, name="a.jpg"):
    return Camera(
        name, Lens(width, height, 100, 100, width / 2, height / 2), np.eye(3), np.zeros(3)
    )


def read_photo(path, camera, size):
    return photos.Photo(path, camera).read(size)


def read_mask(path, camera):
    return photos.read_mask(View(camera, 1, photos.Photo(path, camera), None))


def tagged(path, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(STORED).convert("RGB").save(path, exif=exif)
    return path


def alike(photo, grey):
    return np.abs(photo[..., 0].astype(int) - grey).mean() < 3


@pytest.mark.parametrize("suffix", [".jpg", ".tif", ".png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_ignored_as_colmap_ignores_it(tmp_path, suffix, orientation):
    assert alike(
        read_photo(tagged(tmp_path / f"a{suffix}", orientation), camera(), (96, 64)), STORED
    )


@pytest.mark.parametrize("suffix", [".jpg", ".tif"])
@pytest.mark.parametrize("orientation", range(5, 9))
def test_cameras_solved_on_upright_copies_get_upright_photos(tmp_path, suffix, orientation):
    upright = ImageOps.exif_transpose(Image.open(tagged(tmp_path / "b.png", orientation)))
    photo = read_photo(tagged(tmp_path / f"a{suffix}", orientation), camera(64, 96), (64, 96))
    assert alike(photo, np.asarray(upright)[..., 0])


def test_a_resized_copy_is_read_and_a_turned_one_is_not(tmp_path):
    path = tagged(tmp_path / "a.jpg", 1)
    assert alike(read_photo(path, camera(961, 640), (96, 64)), STORED)
    with pytest.raises(InputError, match="96 x 64 pixels, but its camera is 64 x 96"):
        read_photo(path, camera(64, 96), (64, 96))


@pytest.mark.filterwarnings("ignore:Dataset has no geotransform")
def test_a_deep_tiff_is_read_by_window(tmp_path, monkeypatch):
    """12 bits in 16, with a fourth band."""
    bands = np.stack([STORED, 250 - STORED, STORED * 0, STORED]).astype(np.uint16) * 16
    with rasterio.open(tmp_path / "a.tif", "w", "GTiff", 96, 64, 4, dtype="uint16") as file:
        file.write(bands)
    monkeypatch.setattr(photos, "_decode", None)
    photo = photos.Photo(tmp_path / "a.tif", camera(960, 640))
    photo.check()
    (part,) = photo.windows((192, 128), [(slice(72, 120), slice(8, 56))])
    assert part.shape == (48, 48, 3) and np.abs(part - np.array([153, 102, 0])).max() <= 1


def test_masks_may_be_palette_or_16_bit_but_not_colour(tmp_path):
    palette = Image.fromarray(STORED)
    palette.putpalette(list(range(256))[::-1] * 3)
    for image in (palette, Image.fromarray(STORED.astype(np.uint16))):
        image.save(tmp_path / "a.png")
        assert (read_mask(tmp_path / "a.png", camera()) == STORED).all()
    palette.convert("RGB").save(tmp_path / "a.png")
    with pytest.raises(InputError, match="not one band"):
        read_mask(tmp_path / "a.png", camera())


def test_pictures_are_matched_by_folder_then_stem(tmp_path):
    files = ["x/a.jpg", "y/a.jpg", "deep/B.TIF", "c.jpg", "c.png", "x/a.png", "d.jpg.png"]
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def find(*names, masks=False):
        found = PictureFiles(tmp_path, masks).find_all(names)
        return [path.relative_to(tmp_path).as_posix() for path in found]

    assert find("x/a.jpg", "y/a.jpg", "b.jpg", "c.jpg") == files[:4]
    assert find("c.jpg", "x/a.jpg", "d.jpg", masks=True) == files[4:]
    assert find("E:\\old\\Y\\A.JPG", "//server/share/x/a.jpg", "B") == [
        "y/a.jpg",
        "x/a.jpg",
        files[2],
    ]
    with pytest.raises(InputError, match="Both"):
        find("a.jpg")
    with pytest.raises(InputError, match="only mask for both"):
        find("x/a.jpg", "y/a.jpg", masks=True)


@given(st.integers(200, 15000), st.integers(200, 15000), st.floats(0.01, 0.15))
def test_tiles_overlap_and_cover_the_photo_at_the_wanted_resolution(width, height, resolution):
    grid = tile_grid(View(camera(width, height), resolution, None, None), Tiling(448, 64), 0.08)
    for starts, length in ((grid.lefts, grid.width), (grid.tops, grid.height)):
        assert starts[0] == 0 and starts[-1] + 448 >= length
        assert all(start % PATCH == 0 for start in starts)
        assert (np.diff(starts) <= 448 - 64).all()
    if grid.width > 200:
        assert resolution * width / grid.width == pytest.approx(0.083, rel=0.17)
    across, down = np.random.default_rng(0).random((2, 20))
    held, tiles = grid.tiles_at(across, down)
    assert set(held) == set(range(20))
    for tile, x, y in zip(tiles, across[held] * grid.width, down[held] * grid.height):
        rows, columns = grid.window(tile)
        assert rows.start <= y < rows.stop and columns.start <= x < columns.stop
