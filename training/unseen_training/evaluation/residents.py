"""Does Q-BOT keep what real residents would type, and add nothing?"""

import re
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from unseen.qbot.bot import QBot
from unseen_training.evaluation.captions import with_interval
from unseen_training.evaluation.sources import unsourced_words


def score_residents(qbot: QBot, split: str, limit: int | None) -> dict[str, Any]:
    cases = yaml.safe_load(Path(__file__).with_name(f"residents_{split}.yaml").read_bytes())[:limit]
    passed, wrong, quoted = [], [], 0
    for case in cases:
        dialog = [
            ("What happened?", t) if isinstance(t, str) else (t[0], t[1]) for t in case["say"]
        ]
        text = qbot.describe(dialog).text
        problems = faults(text, case["keep"], case.get("never", []))
        problems += [f"adds {word}" for word in unsourced_words(text, dialog)]
        passed.append(100.0 * (not problems))
        quoted += 'resident said: "' in text
        if problems:
            wrong.append(f"{[answer for _, answer in dialog]} -> {text} ({', '.join(problems)})")
    return {
        "dialogs": len(cases),
        "percent_right": with_interval(np.array(passed)),
        "quoted": quoted,
        "wrong": wrong,
    }


def faults(text: str, keep: list[str], never: list[str]) -> list[str]:
    found = []
    rest = text.replace("cannot", "can not")
    for pattern in keep:
        match = re.search(rf"(?<!\w)({pattern})(?!\w)", rest, re.I if pattern.islower() else 0)
        if match:
            rest = rest[match.end() :]
        else:
            found.append(f"lacks {pattern}")
    return found + [f"has {word}" for word in never if re.search(rf"\b{word}\b", text, re.I)]
