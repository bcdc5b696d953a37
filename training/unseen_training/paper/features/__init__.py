"""What the two agents get from a video (section IV-B2), and the folders that keep it."""
