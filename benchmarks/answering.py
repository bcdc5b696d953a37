"""A resident's answers, and how the time that they take is summed up."""

import time
from itertools import count, cycle

import numpy as np

from diary_rig import ANSWERS

ONE_WORD = ["tidying", "yes", "laundry", "kitchen", "no", "tea", "reading"]
# Each is different, so that no cache can help.
LONGEST = (f"After {n} minutes {', and then '.join(ANSWERS * 4)}"[:1000] for n in count(2))
UNLIMITED = {"asking": {"questions": 10}, "listen": {"calls_per_second": 10**6}}


def follow_ups(hub, answers=None):
    """Answers for ever. Yields when each answer that brought a question was sent, and its reply."""
    answers = answers or cycle(ONE_WORD)
    while True:
        event = hub.add_event()
        while event.question_id:
            text, sent = next(answers), time.time()
            event = (reply := hub.own.answer(event, text)).event
            if event.question_id:
                yield sent, reply


def ms(seconds, percentile=50):
    return 1000 * np.percentile(seconds, percentile)
