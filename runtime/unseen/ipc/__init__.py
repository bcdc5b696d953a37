"""Child processes: launching them, and the messages that go through their pipes."""
