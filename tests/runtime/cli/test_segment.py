import struct

import cv2
import numpy as np


def with_exif_turn(jpeg, orientation):
    tiff = b"II*\0" + struct.pack("<IHHHIII", 8, 1, 0x0112, 3, 1, orientation, 0)
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(tiff) + 8) + b"Exif\0\0" + tiff + jpeg[2:]


def ids_in(path):
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)


def test_photos_as_people_have_them(unseen, segmenter, sample_frames, tmp_path):
    image = sample_frames[0]
    sideways = cv2.imencode(".jpg", cv2.rotate(image, cv2.ROTATE_90_COUNTERCLOCKWISE))[1]
    photos = {
        "salle à manger.png": cv2.imencode(".png", image)[1].tobytes(),
        "alpha.png": cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_BGR2BGRA))[1].tobytes(),
        "deep.png": cv2.imencode(".png", image.astype(np.uint16) * 257)[1].tobytes(),
        "turned.jpg": with_exif_turn(sideways.tobytes(), 6),
        "turned.bmp": cv2.imencode(".bmp", image)[1].tobytes(),
    }
    for name, content in photos.items():
        (tmp_path / name).write_bytes(content)
    done = unseen("segment", *photos, "--out", "maps", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    expected = segmenter.segment(image).ids
    for name in ("salle à manger", "alpha", "deep", "turned-2"):
        assert np.array_equal(ids_in(tmp_path / "maps" / f"{name}.png"), expected)
    assert (ids_in(tmp_path / "maps" / "turned.png") == expected).mean() > 0.85
    assert tuple((tmp_path / "maps" / "classes.txt").read_text().splitlines()) == segmenter.names


def test_bad_photos_do_not_stop_good_ones(unseen, sample_frames, tmp_path):
    cv2.imwrite(str(tmp_path / "good.jpg"), sample_frames[0])
    cv2.imwrite(str(tmp_path / "huge.png"), np.zeros((7000, 7000), np.uint8))
    (tmp_path / "text.jpg").write_text("no picture")
    done = unseen(
        "segment", "text.jpg", "huge.png", "gone.jpg", "good.jpg", "--out", "o", cwd=tmp_path
    )
    assert (done.returncode, done.stdout.split()) == (2, ["o/good.png"])
    for line, reason in zip(
        done.stderr.splitlines(), ["not a whole picture", "8K", "No such"], strict=True
    ):
        assert reason in line


def test_no_picture_is_ever_replaced(refusal_of, sample_frames, tmp_path):
    for name in ("a.jpg", "a.png"):
        cv2.imwrite(str(tmp_path / name), sample_frames[0])
    before = (tmp_path / "a.png").read_bytes()
    assert "would replace the photo" in refusal_of("segment", tmp_path / "a.png", "--out", tmp_path)
    assert "is not a label map" in refusal_of("segment", tmp_path / "a.jpg", "--out", tmp_path)
    assert (tmp_path / "a.png").read_bytes() == before
