"""`unseen paper features`. Every `unseen` command loads this file, so it imports late."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from unseen.cli.resident import say
from unseen.errors import UnseenError, one_line
from unseen_training.paper.features.sources import PICTURE_SUBSTITUTE, SOUND_SUBSTITUTE, Kind


class KindOption(str, Enum):
    maps = "maps"
    all_maps = "all_maps"
    frames = "frames"
    sound = "sound"


def features(
    clips: Annotated[list[Path], typer.Argument(help="Video files, or folders of them.")],
    out: Annotated[Path, typer.Option(help="The features' folder. What is there is kept.")],
    only: Annotated[list[KindOption] | None, typer.Option(help="Make only this kind.")] = None,
    pspnet: Annotated[Path | None, typer.Option(help="PSPNet-ResNet50's ADE20K weights.")] = None,
    vgg19: Annotated[Path | None, typer.Option(help="torchvision's VGG19 weights.")] = None,
    vggish: Annotated[Path | None, typer.Option(help="torchvggish's weights.")] = None,
    vggish_pca: Annotated[
        Path | None, typer.Option(help="torchvggish's PCA file, for whitened bytes.")
    ] = None,
    bundle: Annotated[
        Path | None, typer.Option(help="Without --pspnet: this bundle, not the default.")
    ] = None,
    resnet: Annotated[
        str, typer.Option(help="Without --vgg19: a Hugging Face ResNet's name or folder.")
    ] = PICTURE_SUBSTITUTE,
    whisper: Annotated[
        str, typer.Option(help="Without --vggish: a Hugging Face Whisper's name or folder.")
    ] = SOUND_SUBSTITUTE,
) -> None:
    """Write what Q-BOT and A-BOT get from each clip (needs the train extra)."""
    from unseen_training.paper.features import filling
    from unseen_training.paper.features.extractor import Extractor
    from unseen_training.paper.features.store import FeatureFolder

    kinds: list[Kind] = [kind.value for kind in only or KindOption]
    by_id, folder = filling.clips_by_id(clips), FeatureFolder(out)
    chosen = filling.choose_sources(
        pspnet=pspnet,
        vgg19=vgg19,
        vggish=vggish,
        vggish_pca=vggish_pca,
        bundle=bundle,
        resnet=resnet,
        whisper=whisper,
    )
    extractor = Extractor(filling.joint_sources(folder, chosen, kinds))
    for substitution in extractor.sources.substitutions():
        say(f"Note: {substitution}.")
    extractor.load(kinds)
    folder.sources = extractor.sources
    made = failed = 0
    for number, (image_id, clip) in enumerate(by_id.items(), 1):
        if missing := [kind for kind in kinds if not folder.has(image_id, kind)]:
            say(f"{number}/{len(by_id)} {clip}")
            try:
                filling.add_clip(folder, extractor, clip, missing)
                made += 1
            except (UnseenError, OSError) as error:
                say(f"unseen: {one_line(error)}")
                failed += 1
    print(f"{out}: {made} made, {len(by_id) - made - failed} already there, {failed} failed")
    if failed:
        raise typer.Exit(2)
