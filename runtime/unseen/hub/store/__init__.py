"""The diary in SQLite: writing, reading, following and erasing it."""
