-- The six base tables. Those that are there already are kept as they are.
-- Times are UTC text, as in 2030-01-31 09:00:00.000000. By hand, run these files with sqlite3 -bail.
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS Memories (
    id TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2))
        || '-' || hex(randomblob(2)) || '-' || hex(randomblob(6)))),
    category TEXT NOT NULL,
    [key] TEXT NOT NULL,
    content TEXT NOT NULL,
    importance INTEGER DEFAULT 3,
    tags TEXT DEFAULT '',
    status TEXT DEFAULT 'active',
    created_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now')),
    updated_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now'))
);

CREATE TABLE IF NOT EXISTS TaskQueue (
    id TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2))
        || '-' || hex(randomblob(2)) || '-' || hex(randomblob(6)))),
    agent TEXT NOT NULL,
    task_type TEXT NOT NULL,
    payload TEXT DEFAULT '',
    priority INTEGER DEFAULT 5,
    status TEXT DEFAULT 'pending',
    retries INTEGER DEFAULT 0,
    model_hint TEXT DEFAULT '',
    created_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now')),
    updated_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now')),
    claimed_at TEXT,
    completed_at TEXT,
    error TEXT DEFAULT ''
);

CREATE TABLE IF NOT EXISTS ActivityLog (
    id TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2))
        || '-' || hex(randomblob(2)) || '-' || hex(randomblob(6)))),
    event_type TEXT NOT NULL,
    agent TEXT DEFAULT '',
    description TEXT DEFAULT '',
    metadata TEXT DEFAULT '',
    importance INTEGER DEFAULT 3,
    created_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now'))
);

CREATE TABLE IF NOT EXISTS Sessions (
    id TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2))
        || '-' || hex(randomblob(2)) || '-' || hex(randomblob(6)))),
    session_key TEXT NOT NULL,
    agent TEXT DEFAULT '',
    status TEXT DEFAULT 'active',
    metadata TEXT DEFAULT '',
    started_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now')),
    ended_at TEXT
);

CREATE TABLE IF NOT EXISTS KnowledgeIndex (
    id TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2))
        || '-' || hex(randomblob(2)) || '-' || hex(randomblob(6)))),
    domain TEXT NOT NULL,
    [key] TEXT NOT NULL,
    content TEXT NOT NULL,
    source TEXT DEFAULT '',
    tags TEXT DEFAULT '',
    created_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now'))
);

CREATE TABLE IF NOT EXISTS Todos (
    id TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2))
        || '-' || hex(randomblob(2)) || '-' || hex(randomblob(6)))),
    title TEXT NOT NULL,
    description TEXT DEFAULT '',
    priority INTEGER DEFAULT 3,
    status TEXT DEFAULT 'open',
    tags TEXT DEFAULT '',
    created_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now')),
    updated_at TEXT DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now')),
    closed_at TEXT
);

-- index_version says which analyzer built the search index; 0 makes the library build it.
CREATE TABLE SchemaVersions (
    version INTEGER PRIMARY KEY,
    index_version INTEGER NOT NULL DEFAULT 0,
    applied_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now'))
);
INSERT INTO SchemaVersions (version) VALUES (1);
COMMIT;
