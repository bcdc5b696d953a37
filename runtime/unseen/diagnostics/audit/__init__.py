"""`unseen audit`: evidence that a device keeps no pictures."""
