"""MQTT: Home Assistant's entities and notifications, and Frigate's reviews."""
