"""`unseen nudge`: try the nudge that the config sets up."""

from unseen.cli.home import opened
from unseen.cli.options import DEFAULT_CONFIG, ConfigOption
from unseen.cli.resident import say


def nudge(config: ConfigOption = DEFAULT_CONFIG) -> None:
    """Send a test nudge through ntfy or the webhook."""
    from unseen.config.reading import ConfigFile
    from unseen.hub.addresses import is_loopback, page_link
    from unseen.hub.invitation import ports
    from unseen.smart_home.nudging import send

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
