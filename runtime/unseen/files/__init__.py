"""Reading and writing files: people's text, unseen's own JSON, and who owns them."""
