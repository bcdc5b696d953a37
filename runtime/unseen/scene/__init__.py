"""Label maps, and the facts that can be read off them. Nothing here has seen a pixel."""
