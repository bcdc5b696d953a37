import pytest

from unseen import Client, Refusal
from unseen.client.link import Link
from unseen.hub.auth.phones import Phones
from unseen.v1 import home_pb2 as api


def phone_ids(hub):
    with hub.database() as database:
        return {phone.id for phone in Phones(database).all()}


def test_a_lost_reply_does_not_use_up_the_link(hub):
    code, before = Link.parse(hub.link()).code, phone_ids(hub)
    with Client(hub.own.pairing.model_copy(update={"token": ""})) as phone:
        first, again = (
            phone.call("Pair", api.PairRequest(code=code, attempt="a" * 32)) for _ in "12"
        )
        assert (first, phone_ids(hub) - before) == (again, {first.phone_id})
        for attempt, reason in (("b" * 32, "used"), ("", "used"), ("a", "32 random")):
            with pytest.raises(Refusal, match=reason):
                phone.call("Pair", api.PairRequest(code=code, attempt=attempt))


def test_pairing_again_leaves_one_row_and_the_old_token_is_told_why_it_fails(hub):
    before, old = phone_ids(hub), hub.client()
    new = hub.client(earlier=old.pairing)
    assert phone_ids(hub) - before == {new.pairing.phone_id}
    with pytest.raises(Refusal, match="revoked"):
        old.status()
