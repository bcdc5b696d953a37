"""A fake Q-BOT worker with no model. It reads each request from the real pipe, and replies."""

from unseen.ipc.pipes import answer_requests, reporting_pipe
from unseen.v1 import processes_pb2 as pb

QUESTION = pb.Outcome(question={"text": "What did you do next?", "choices": ["Sat down", "Left"]})
SENTENCE = pb.Outcome(description={"text": "The resident did something."})


def answer(request):
    asks = len(request.step.turns) < request.step.max_questions
    return pb.Reply(outcome=QUESTION if asks else SENTENCE)


if __name__ == "__main__":
    with reporting_pipe() as pipe:
        pipe.receive(pb.Load)
        pipe.send(pb.Reply(ready=pb.Ready()))
        answer_requests(pipe, answer)
