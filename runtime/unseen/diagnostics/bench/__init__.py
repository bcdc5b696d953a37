"""`unseen bench`: how fast each stage of an event is on a device."""
