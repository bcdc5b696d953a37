"""Other systems that a home can be joined to. Each sees only `unseen.hub.integration`."""
