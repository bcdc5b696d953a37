"""The diary's tables."""

# Each entry brings the schema up one version. Add entries; never edit a released one.
MIGRATIONS = [
    [
        "CREATE TABLE settings (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
        """INSERT INTO settings VALUES
            ('identity', lower(hex(randomblob(4)))), ('revision', 0), ('oldest_revision', 0)""",
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            revision INTEGER NOT NULL UNIQUE,
            camera TEXT NOT NULL,
            ended REAL NOT NULL,
            due REAL,  -- when an open dialog next needs the hub; null once it is closed
            words TEXT NOT NULL,  -- folded, for search
            answered_by TEXT NOT NULL,  -- JSON: a phone's id for each turn
            event BLOB NOT NULL,  -- unseen.v1.Event without its maps and labels
            maps BLOB NOT NULL  -- unseen.v1.Event with only those, deflated
        )""",
        "CREATE INDEX open_events ON events (due) WHERE due IS NOT NULL",
        "CREATE INDEX events_by_camera ON events (camera)",
        "CREATE INDEX events_by_age ON events (ended)",
        "CREATE TABLE deletions (revision INTEGER PRIMARY KEY, event_id INTEGER NOT NULL)",
        "CREATE TABLE asked (at REAL NOT NULL)",
        "CREATE TABLE paused (camera TEXT PRIMARY KEY)",
        "CREATE TABLE codes (hash TEXT PRIMARY KEY, expires REAL NOT NULL)",
        """CREATE TABLE phones (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            paired REAL NOT NULL,
            hash TEXT NOT NULL UNIQUE
        )""",
    ],
]
