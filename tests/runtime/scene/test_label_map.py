import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from unseen import LabelMap, UnseenError
from unseen.scene.label_map import MAX_REGIONS, map_size
from unseen.scene.regions import find_regions

NAMES = ("wall", "floor", "bed", "person")
grids = arrays(
    np.uint8, st.tuples(st.integers(4, 40), st.integers(4, 40)), elements=st.integers(0, 3)
)


@given(grids)
def test_regions_agree_with_opencv(ids):
    regions = find_regions(ids)
    for value in np.unique(ids):
        count, theirs = cv2.connectedComponents(np.uint8(ids == value), connectivity=4)
        here = ids == value
        assert len(set(zip(regions[here], theirs[here], strict=True))) == count - 1
        assert len(set(regions[here])) == count - 1


@given(grids)
def test_any_grid_is_simplified_to_a_map_that_then_stays_as_it_is(ids):
    once = LabelMap.simplified(ids, NAMES)
    assert once.ids.shape == ids.shape
    assert np.array_equal(LabelMap.simplified(once.ids, NAMES).ids, once.ids)


def test_a_cluttered_room_keeps_its_smallest_person():
    rows, columns = np.indices((72, 96))
    ids = ((rows // 6 + columns // 6) % 3).astype(np.uint8)
    ids[30:34, 42:46] = NAMES.index("person")
    simplified = LabelMap.simplified(ids, NAMES)
    assert find_regions(simplified.ids).max() < MAX_REGIONS
    assert simplified.mask("person")[30:34, 42:46].all()


@pytest.mark.parametrize("levels", [40, 16, 8])
def test_a_grey_picture_is_no_map(sample_frames, segmenter, levels):
    grey = cv2.resize(cv2.cvtColor(sample_frames[0], cv2.COLOR_BGR2GRAY), (128, 96))
    with pytest.raises(UnseenError, match="too detailed"):
        LabelMap((grey / 256 * levels).astype(np.uint8), segmenter.names)


@pytest.mark.parametrize(
    ("ids", "reason"),
    [
        (np.zeros((97, 128), np.uint8), "at most 128x96"),
        (np.zeros((96, 129), np.uint8), "at most 128x96"),
        (np.zeros((0, 0), np.uint8), "at most 128x96"),
        (np.zeros((8, 8, 3), np.uint8), "2-D uint8"),
        (np.zeros((8, 8), np.int32), "2-D uint8"),
        (np.full((8, 8), 4, np.uint8), "not among the 4 labels"),
    ],
)
def test_limits(ids, reason):
    with pytest.raises(UnseenError, match=reason):
        LabelMap(ids, NAMES)


def test_a_checked_map_cannot_be_changed():
    ids = np.zeros((8, 8), np.uint8)
    label_map = LabelMap(ids, NAMES)
    ids[0, 0] = 1
    assert not label_map.ids.any()
    with pytest.raises(ValueError, match="read-only"):
        label_map.ids[0, 0] = 1


@pytest.mark.parametrize(
    ("frame", "size"),
    [
        ((640, 480), (96, 72)),
        ((3840, 2160), (128, 72)),
        ((1080, 1920), (54, 96)),
        ((8000, 2), (128, 1)),
    ],
)
def test_a_map_keeps_the_shape_of_its_frame(frame, size):
    assert map_size(*frame) == size
