"""Taking the retained sentences off the broker while no hub runs to do it."""

import asyncio
from collections.abc import Iterable

from unseen.config.integrations import Mqtt
from unseen.errors import UnseenError
from unseen.integrations.mqtt.broker import Broker
from unseen.integrations.mqtt.discovery import Topics, slug_of

_PATIENCE_SECONDS = 5


def withdraw_sentences(settings: Mqtt, identity: str, cameras: Iterable[str]) -> None:
    """The hub publishes each camera's last sentence again when it starts."""
    device = settings.id or identity
    topics = Topics(settings.discovery_prefix, device)

    async def publish(broker: Broker) -> None:
        await broker.connected.wait()
        for camera in cameras:
            broker.publish(topics.of_camera(slug_of(camera), "description"), {"short": None}, True)
        await broker.keep_pace(0)

    async def run() -> None:
        broker = Broker(settings, f"unseen-{device}", topics.of("availability"), [], lambda: None)
        broker.start()
        try:
            await asyncio.wait_for(publish(broker), _PATIENCE_SECONDS)
        except asyncio.TimeoutError:
            raise UnseenError(broker.problem or "The broker does not answer.") from None
        finally:
            broker.close()

    asyncio.run(run())
