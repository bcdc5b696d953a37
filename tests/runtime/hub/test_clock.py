"""The hub takes the time of day from one clock."""

import time
from datetime import datetime, timezone

from cryptography import x509

from hub_rig import HubRig
from unseen.hub.auth.phones import Phones
from unseen.v1 import home_pb2 as api

BEHIND = 30 * 86400
SLOW_CLOCK = f"""
import functools, time
from unseen.hub import serving
serving.serve = functools.partial(serving.serve, clock=lambda: time.time() - {BEHIND})
"""


def test_every_time_that_the_hub_sets_comes_from_its_clock(tmp_path):
    rig = HubRig(tmp_path, asking={"expire_after": "1h"}, time_zone="UTC", retention={"age": "1d"})
    rig.prelude, earliest = SLOW_CLOCK, time.time() - BEHIND - 1
    with rig as hub:
        event = hub.add_event(ended=earliest)
        with hub.database() as database:
            (phone,) = Phones(database).all()
        certificate = x509.load_pem_x509_certificate((hub.data / "server.pem").read_bytes())
        times = [
            event.expires.seconds - 3600,
            hub.own.status().cameras[0].since.seconds,
            phone.paired,
            certificate.not_valid_before_utc.timestamp() + 86400,
        ]
        day, latest = hub.own.call("Digest", api.DigestRequest()).day, time.time() - BEHIND
        assert all(earliest <= moment <= latest for moment in times), times
        ends = (datetime.fromtimestamp(moment, timezone.utc) for moment in (earliest, latest))
        assert day in {end.date().isoformat() for end in ends}
        assert hub.event(event).state == api.Event.OPEN  # by the system's clock it has expired
