"""`unseen doctor`: what is wrong with a device, and how to mend it."""
