"""A label map in the terminal: a letter for each class, and colour where there is any."""

import string

import numpy as np

from unseen.scene.label_map import LabelMap, plain_name

_WIDTH = 64
_MARKS = string.ascii_letters + string.digits + "+=%"  # one for each region that a map can have
_BACKGROUNDS = (252, 180, 110, 150, 183, 229, 116, 218, 144, 147, 108, 223)
_PERSON = "#", 202


def drawn(label_map: LabelMap, in_colour: bool) -> str:
    ids, counts = np.unique(label_map.ids, return_counts=True)
    cells = {}
    for rank, class_id in enumerate(ids[np.argsort(-counts)]):
        mark, colour = _MARKS[rank], _BACKGROUNDS[rank % len(_BACKGROUNDS)]
        if plain_name(label_map.names[class_id]) == "person":
            mark, colour = _PERSON
        cells[class_id] = f"\x1b[30;48;5;{colour}m{mark}\x1b[0m" if in_colour else mark
    height, width = label_map.ids.shape
    step = max(1.0, width / _WIDTH)
    # A character is twice as tall as it is wide.
    rows, columns = np.arange(0, height, 2 * step), np.arange(0, width, step)
    picked = label_map.ids[np.ix_(rows.astype(int), columns.astype(int))]
    lines = ["".join(cells[class_id] for class_id in row) for row in picked]
    legend = (f"{cell} {plain_name(label_map.names[class_id])}" for class_id, cell in cells.items())
    return "\n".join([*lines, ", ".join(legend)])
