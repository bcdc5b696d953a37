"""One whole event through the two child processes, on the clip that ships with the package."""

from unseen.dialog.state_machine import Dialog
from unseen.hub.children.qbot import QBotProcess
from unseen.hub.children.sensor import SensorProcess
from unseen.sample import SAMPLE_CLIP


def sample_event(sensor: SensorProcess, worker: QBotProcess, answers: list[str]) -> str:
    """The sentence for the sample clip and these answers."""
    interviewer = worker.interviewer(sensor.read_clip(SAMPLE_CLIP).seen)
    dialog = Dialog(interviewer, len(answers), len(answers))
    for answer in answers:
        dialog.answer(answer)
    return dialog.describe().text
