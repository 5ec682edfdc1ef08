-- Indexes, and the tables that reindex() can rebuild from the items.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (3);

CREATE INDEX TaskQueue_by_turn ON TaskQueue (status, priority, created_at, ordering);
CREATE INDEX TaskQueue_by_agent ON TaskQueue (status, agent, priority, created_at, ordering);
CREATE INDEX TaskQueue_by_namespace ON TaskQueue (namespace, status, priority, created_at, ordering);
CREATE INDEX TaskQueue_by_both ON TaskQueue (namespace, agent, status, priority, created_at, ordering);
CREATE INDEX TaskQueue_by_finish ON TaskQueue (namespace, completed_at) WHERE completed_at IS NOT NULL;
CREATE INDEX TaskQueue_by_dedupe_key ON TaskQueue (namespace, dedupe_key) WHERE dedupe_key IS NOT NULL;
CREATE INDEX Todos_by_status ON Todos (namespace, status, priority);
CREATE INDEX Sessions_by_key ON Sessions (namespace, session_key);
CREATE INDEX Messages_by_session ON Messages (namespace, session, position);
CREATE INDEX History_by_item ON History (item_id);

-- A write to an item locks its namespace's row and takes the next revision from it.
CREATE TABLE Namespaces (
    number INTEGER PRIMARY KEY,
    namespace TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL DEFAULT 0,
    passages INTEGER NOT NULL DEFAULT 0,
    words INTEGER NOT NULL DEFAULT 0
);

-- One row for each item but tasks. Letter case in the *_key columns was folded by the library.
CREATE TABLE Items (
    number INTEGER PRIMARY KEY,
    namespace TEXT NOT NULL,
    id TEXT NOT NULL,
    ordering TEXT NOT NULL,
    revision INTEGER NOT NULL,
    kind TEXT NOT NULL,
    identity_key TEXT,
    status_key TEXT NOT NULL,
    visible INTEGER NOT NULL,
    category_key TEXT NOT NULL,
    wing_key TEXT NOT NULL,
    room_key TEXT NOT NULL,
    speaker_key TEXT NOT NULL,
    tag_keys TEXT NOT NULL,
    tag_terms TEXT NOT NULL,
    cues INTEGER NOT NULL,
    session TEXT,
    position INTEGER,
    importance INTEGER NOT NULL,
    at TEXT NOT NULL,
    expires_at TEXT,
    digest TEXT NOT NULL
);
CREATE UNIQUE INDEX Items_by_ordering ON Items (namespace, ordering);
CREATE INDEX Items_by_revision ON Items (namespace, revision);
CREATE INDEX Items_by_identity ON Items (namespace, identity_key) WHERE identity_key IS NOT NULL;
CREATE INDEX Items_by_time ON Items (namespace, kind, at, ordering);
CREATE INDEX Items_by_category ON Items (namespace, kind, category_key, at, ordering);
CREATE INDEX Items_by_session ON Items (namespace, session, position) WHERE session IS NOT NULL;

-- passage = the item's number * 65536 + the passage's place in the item.
CREATE TABLE Passages (
    passage INTEGER PRIMARY KEY,
    first_char INTEGER NOT NULL,
    end_char INTEGER NOT NULL,
    words INTEGER NOT NULL,
    terms TEXT NOT NULL
);

-- Each term is indexed as <the namespace's number>_<term>, so that a namespace reads only its own.
CREATE VIRTUAL TABLE Terms USING fts5 (body, content = '', columnsize = 0, tokenize = "ascii tokenchars '-._@:/+#'");
CREATE VIRTUAL TABLE TermInstances USING fts5vocab (Terms, instance);

-- One model's vectors in one namespace. probe is that model's vector of a fixed text.
-- Items up to the revision embedded_through have their vectors; revision counts batches of vectors.
CREATE TABLE VectorSets (
    vector_set INTEGER PRIMARY KEY AUTOINCREMENT,
    namespace TEXT NOT NULL,
    model TEXT NOT NULL,
    dimensions INTEGER NOT NULL,
    probe BLOB NOT NULL,
    embedded_through INTEGER NOT NULL,
    complete INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX VectorSets_by_model ON VectorSets (namespace, model);

-- vector is one signed byte for each dimension.
CREATE TABLE Vectors (
    passage INTEGER NOT NULL,
    vector_set INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (passage, vector_set)
);
CREATE INDEX Vectors_by_revision ON Vectors (vector_set, revision);
COMMIT;
