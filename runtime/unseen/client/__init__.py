"""The Python client of the Home service, and the link that pairs one."""
