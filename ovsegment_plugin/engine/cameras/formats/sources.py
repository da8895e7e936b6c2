"""What a reader may need besides its own file: the photos' sizes, and a camera description."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from ....contract.camera_options import CameraOptions
from ....contract.errors import InputError
from ...views.files import PictureFiles, find_photo_folder
from ..lens import Lens

UNKNOWN_LENS = Lens(0, 0, 1, 1, 0, 0)


class Sources:
    """Cameras can be listed without their lenses. Then a `lenient` reading keeps the `fault`."""

    def __init__(self, options: CameraOptions, masks: str = "", lenient: bool = False) -> None:
        self.options, self._masks, self._lenient = options, masks, lenient
        self.fault: InputError | None = None

    def lenses[Result](self, names: Sequence[Result], make: Callable[[Result], Lens]) -> list[Lens]:
        """`make` may raise InputError for what the user has to supply."""
        try:
            return [make(name) for name in names]
        except InputError as error:
            if not self._lenient:
                raise
            self.fault = error
            return [UNKNOWN_LENS] * len(names)

    def photo_sizes(self, file: Path) -> Callable[[str], tuple[int, int]]:
        """Width and height by photo name, for a format that does not store them."""
        return _Sizes(file, self._masks or self.options.images, bool(self._masks)).of


class _Sizes:
    def __init__(self, file: Path, given: str, masks: bool) -> None:
        self._file, self._given, self._masks = file, given, masks

    @cached_property
    def _files(self) -> PictureFiles:
        return PictureFiles(find_photo_folder(self._given, self._file, []), self._masks)

    def of(self, name: str) -> tuple[int, int]:
        return self._files.size(name)
