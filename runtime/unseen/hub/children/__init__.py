"""The hub's side of the sensor and the Q-BOT worker, and keeping them running."""
