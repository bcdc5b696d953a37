"""A fake Q-BOT worker with no model. It reads each request from the real pipe, and replies."""

from unseen.pipes import answer_requests, reporting_pipe
from unseen.v1 import processes_pb2 as pb

QUESTION = pb.Reply(question={"text": "What did you do next?", "choices": ["Sat down", "Left"]})
SENTENCE = pb.Reply(description={"text": "The resident did something."})
REPLIES = {"ask": QUESTION, "assess": pb.Reply(concern=""), "describe": SENTENCE}

if __name__ == "__main__":
    with reporting_pipe() as pipe:
        pipe.receive(pb.Load)
        pipe.send(pb.Reply(ready=pb.Ready()))
        answer_requests(pipe, lambda request: REPLIES[request.WhichOneof("kind")])
