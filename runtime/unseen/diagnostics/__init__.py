"""Commands that examine a device: `doctor`, `bench` and `audit`."""
