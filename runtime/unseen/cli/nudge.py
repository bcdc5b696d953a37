"""`unseen nudge`: try the nudge that the config sets up."""

from unseen.cli.home_data import opened
from unseen.cli.options import DEFAULT_CONFIG, ConfigOption
from unseen.cli.resident import say
from unseen.config.reading import ConfigFile
from unseen.hub.auth.addresses import is_loopback, page_link
from unseen.hub.auth.invitation import ports
from unseen.integrations.nudging import send


def nudge(config: ConfigOption = DEFAULT_CONFIG) -> None:
    file = ConfigFile(config)
    if file.config.nudge is None:
        raise file.error(("nudge",), "not set; add `nudge: {ntfy: https://ntfy.sh/your-topic}`")
    settings = file.with_password(file.config.nudge, "nudge")
    with opened(config) as (home, database):
        link = page_link(home.listen, ports(home, database)[0])
    send(settings, "This is a test from unseen", link)
    say(f"Sent, with the link {link}")
    if is_loopback(home.listen.host):
        say("A phone cannot open that link until listen.host is 0.0.0.0.")
