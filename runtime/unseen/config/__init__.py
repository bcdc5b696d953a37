"""The home's YAML config and each board's profile: what may be written, and how it is read."""
