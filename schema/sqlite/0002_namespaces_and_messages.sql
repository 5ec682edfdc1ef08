-- Namespaces, wings, leases, messages and history.
-- New columns are nullable or have defaults, so SQL written for the base tables keeps working.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (2);

ALTER TABLE Memories ADD COLUMN namespace TEXT NOT NULL DEFAULT 'default';
ALTER TABLE Memories ADD COLUMN wing TEXT NOT NULL DEFAULT 'default';
ALTER TABLE Memories ADD COLUMN room TEXT NOT NULL DEFAULT '';
ALTER TABLE Memories ADD COLUMN at TEXT;
ALTER TABLE Memories ADD COLUMN valid_from TEXT;
ALTER TABLE Memories ADD COLUMN expires_at TEXT;

ALTER TABLE KnowledgeIndex ADD COLUMN namespace TEXT NOT NULL DEFAULT 'default';
ALTER TABLE KnowledgeIndex ADD COLUMN wing TEXT NOT NULL DEFAULT 'default';
ALTER TABLE KnowledgeIndex ADD COLUMN room TEXT NOT NULL DEFAULT '';
ALTER TABLE KnowledgeIndex ADD COLUMN importance INTEGER NOT NULL DEFAULT 3;
ALTER TABLE KnowledgeIndex ADD COLUMN status TEXT NOT NULL DEFAULT 'active';
ALTER TABLE KnowledgeIndex ADD COLUMN at TEXT;
ALTER TABLE KnowledgeIndex ADD COLUMN valid_from TEXT;
ALTER TABLE KnowledgeIndex ADD COLUMN updated_at TEXT;

ALTER TABLE ActivityLog ADD COLUMN namespace TEXT NOT NULL DEFAULT 'default';
ALTER TABLE ActivityLog ADD COLUMN wing TEXT NOT NULL DEFAULT 'default';
ALTER TABLE ActivityLog ADD COLUMN room TEXT NOT NULL DEFAULT '';
ALTER TABLE ActivityLog ADD COLUMN category TEXT NOT NULL DEFAULT '';
ALTER TABLE ActivityLog ADD COLUMN tags TEXT NOT NULL DEFAULT '';
ALTER TABLE ActivityLog ADD COLUMN status TEXT NOT NULL DEFAULT 'active';

ALTER TABLE Todos ADD COLUMN namespace TEXT NOT NULL DEFAULT 'default';
ALTER TABLE Todos ADD COLUMN wing TEXT NOT NULL DEFAULT 'default';
ALTER TABLE Todos ADD COLUMN room TEXT NOT NULL DEFAULT '';
ALTER TABLE Todos ADD COLUMN importance INTEGER NOT NULL DEFAULT 3;
ALTER TABLE Todos ADD COLUMN due_at TEXT;
ALTER TABLE Todos ADD COLUMN former_status TEXT;

ALTER TABLE TaskQueue ADD COLUMN namespace TEXT NOT NULL DEFAULT 'default';
ALTER TABLE TaskQueue ADD COLUMN result TEXT;
ALTER TABLE TaskQueue ADD COLUMN run_at TEXT;
ALTER TABLE TaskQueue ADD COLUMN max_retries INTEGER NOT NULL DEFAULT 0;
ALTER TABLE TaskQueue ADD COLUMN dedupe_key TEXT;
ALTER TABLE TaskQueue ADD COLUMN claim TEXT;
ALTER TABLE TaskQueue ADD COLUMN lease_until TEXT;
ALTER TABLE TaskQueue ADD COLUMN lost_leases INTEGER NOT NULL DEFAULT 0;
ALTER TABLE TaskQueue ADD COLUMN former_status TEXT;
ALTER TABLE TaskQueue ADD COLUMN ordering TEXT;

ALTER TABLE Sessions ADD COLUMN namespace TEXT NOT NULL DEFAULT 'default';
ALTER TABLE Sessions ADD COLUMN last_position INTEGER NOT NULL DEFAULT 0;

CREATE TABLE Messages (
    id TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2))
        || '-' || hex(randomblob(2)) || '-' || hex(randomblob(6)))),
    namespace TEXT NOT NULL DEFAULT 'default',
    session TEXT NOT NULL,
    position INTEGER NOT NULL,
    role TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    content TEXT NOT NULL,
    metadata TEXT NOT NULL DEFAULT '',
    category TEXT NOT NULL DEFAULT '',
    wing TEXT NOT NULL DEFAULT 'default',
    room TEXT NOT NULL DEFAULT '',
    tags TEXT NOT NULL DEFAULT '',
    importance INTEGER NOT NULL DEFAULT 3,
    status TEXT NOT NULL DEFAULT 'active',
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now'))
);

CREATE TABLE History (
    number INTEGER PRIMARY KEY,
    namespace TEXT NOT NULL,
    item_id TEXT NOT NULL,
    content TEXT NOT NULL,
    valid_from TEXT,
    valid_to TEXT NOT NULL
);

-- The queue and the todo list are read in index order, where a NULL has no place.
UPDATE TaskQueue SET status = COALESCE(status, 'pending'), priority = COALESCE(priority, 5)
WHERE status IS NULL OR priority IS NULL;
UPDATE Todos SET status = COALESCE(status, 'open'), priority = COALESCE(priority, 3)
WHERE status IS NULL OR priority IS NULL;
COMMIT;
