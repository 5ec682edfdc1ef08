-- Sources, the graph, rollups, and the indexes that briefings read.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (4);

ALTER TABLE Memories ADD COLUMN metadata TEXT NOT NULL DEFAULT '';
ALTER TABLE Memories ADD COLUMN source TEXT NOT NULL DEFAULT '';
ALTER TABLE Messages ADD COLUMN source TEXT NOT NULL DEFAULT '';
ALTER TABLE ActivityLog ADD COLUMN source TEXT NOT NULL DEFAULT '';
ALTER TABLE Todos ADD COLUMN source TEXT NOT NULL DEFAULT '';

CREATE TABLE Facts (
    id TEXT NOT NULL PRIMARY KEY DEFAULT (lower(hex(randomblob(4)) || '-' || hex(randomblob(2)) || '-' || hex(randomblob(2))
        || '-' || hex(randomblob(2)) || '-' || hex(randomblob(6)))),
    namespace TEXT NOT NULL DEFAULT 'default',
    subject TEXT NOT NULL,
    predicate TEXT NOT NULL,
    object TEXT NOT NULL,
    valid_from TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now')),
    valid_to TEXT,
    source TEXT NOT NULL DEFAULT '',
    wing TEXT NOT NULL DEFAULT 'default',
    room TEXT NOT NULL DEFAULT '',
    tags TEXT NOT NULL DEFAULT '',
    importance INTEGER NOT NULL DEFAULT 3,
    status TEXT NOT NULL DEFAULT 'active',
    created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f000', 'now')),
    updated_at TEXT
);

-- In Items, a fact's subject is its speaker_key and its predicate is its category_key.
ALTER TABLE Items ADD COLUMN object_key TEXT;
CREATE INDEX Items_by_subject ON Items (namespace, kind, speaker_key, category_key) WHERE kind = 'fact';
CREATE INDEX Items_by_object ON Items (namespace, object_key) WHERE object_key IS NOT NULL;
CREATE INDEX Items_by_importance ON Items (namespace, kind, importance, at, ordering) WHERE importance >= 7;
DROP INDEX Todos_by_status;
CREATE INDEX Todos_by_turn ON Todos (namespace, status, priority, created_at, id);

-- A period runs from period_start up to, but not including, period_end. quotes points into its entries.
CREATE TABLE Rollups (
    id TEXT NOT NULL PRIMARY KEY,
    namespace TEXT NOT NULL,
    level TEXT NOT NULL,
    period_start TEXT NOT NULL,
    period_end TEXT NOT NULL,
    content TEXT NOT NULL,
    entries INTEGER NOT NULL,
    source_length INTEGER NOT NULL,
    quotes TEXT NOT NULL,
    wing TEXT NOT NULL,
    room TEXT NOT NULL,
    tags TEXT NOT NULL,
    importance INTEGER NOT NULL,
    status TEXT NOT NULL,
    created_at TEXT NOT NULL,
    updated_at TEXT
);
CREATE UNIQUE INDEX Rollups_by_period ON Rollups (namespace, level, period_start);

-- Writes up to the revision rolled_revision have put their periods in DuePeriods.
ALTER TABLE Namespaces ADD COLUMN rolled_revision INTEGER NOT NULL DEFAULT 0;

-- Periods whose rollup is yet to be made, or made again. mark changes whenever there is a new reason.
CREATE TABLE DuePeriods (
    namespace TEXT NOT NULL,
    level TEXT NOT NULL,
    period_start TEXT NOT NULL,
    period_end TEXT NOT NULL,
    reason TEXT NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (namespace, level, period_start)
) WITHOUT ROWID;

-- The day into which a memory was rolled up, since a new value moves it to another.
CREATE TABLE RolledUp (
    namespace TEXT NOT NULL,
    ordering TEXT NOT NULL,
    day TEXT NOT NULL,
    PRIMARY KEY (namespace, ordering, day)
) WITHOUT ROWID;
CREATE INDEX RolledUp_by_day ON RolledUp (namespace, day);

-- Items that were made from others, and that must not outlive what they quote.
CREATE TABLE Derivations (
    namespace TEXT NOT NULL,
    source_id TEXT NOT NULL,
    derived_id TEXT NOT NULL,
    PRIMARY KEY (namespace, source_id, derived_id)
) WITHOUT ROWID;
CREATE INDEX Derivations_by_derived ON Derivations (namespace, derived_id);
COMMIT;
