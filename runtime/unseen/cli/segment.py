"""`unseen segment`: label maps of photos, as files."""

import os
from pathlib import Path
from typing import Annotated

import typer

from unseen.cli.options import BundleOption
from unseen.cli.resident import say
from unseen.errors import UnseenError, one_line
from unseen.sensor.limits import MAX_PIXELS


def segment(
    images: Annotated[list[Path], typer.Argument(help="Photos.")],
    out: Annotated[Path, typer.Option(help="The folder for NAME.png and classes.txt.")],
    bundle: BundleOption = None,
) -> None:
    # OpenCV reads these as it loads. The first refuses a huge picture before decoding it.
    os.environ |= {"OPENCV_IO_MAX_IMAGE_PIXELS": str(MAX_PIXELS), "OPENCV_LOG_LEVEL": "SILENT"}
    from unseen.sensor.photos import read_photo, write_map
    from unseen.sensor.segmenter import Segmenter

    targets = _targets(images, out)
    segmenter = Segmenter.load(bundle)
    out.mkdir(parents=True, exist_ok=True)
    classes, listing = out / "classes.txt", "".join(f"{name}\n" for name in segmenter.names)
    if classes.exists() and classes.read_bytes() != listing.encode():
        raise UnseenError(f"{classes} lists other classes; choose another --out")
    classes.write_bytes(listing.encode())
    failed = False
    for target, image in targets.items():
        try:
            write_map(segmenter.segment(read_photo(image)), target)
        except (UnseenError, OSError) as error:
            say(f"unseen: {one_line(error)}")
            failed = True
        else:
            print(target)
    if failed:
        raise typer.Exit(2)


def _targets(images: list[Path], out: Path) -> dict[Path, Path]:
    """Each map's path and its photo. Photos that share a name are numbered in order."""
    targets: dict[Path, Path] = {}
    taken: set[str] = set()
    for image in dict.fromkeys(images):
        name, count = image.stem, 1
        while name.casefold() in taken:
            name = f"{image.stem}-{(count := count + 1)}"
        taken.add(name.casefold())
        targets[out / f"{name}.png"] = image
    inputs = {image.resolve() for image in images}
    if clash := next((target for target in targets if target.resolve() in inputs), None):
        raise UnseenError(f"a map would replace the photo {clash}; choose another --out")
    return targets
