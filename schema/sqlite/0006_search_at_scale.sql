-- What search needs in a large store.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (6);

-- epoch changes when vectors are erased, which tells each process to drop its copy of them.
ALTER TABLE VectorSets ADD COLUMN epoch INTEGER NOT NULL DEFAULT 0;

-- A short form of the vectors whose revisions are in a range. sketch is NULL while it waits to be made again.
CREATE TABLE Sketches (
    vector_set INTEGER NOT NULL,
    through_revision INTEGER NOT NULL,
    after_revision INTEGER NOT NULL,
    sketch BLOB,
    PRIMARY KEY (vector_set, through_revision)
);

-- Every sketch that an item has been in, so that erasing the item reaches them all.
CREATE TABLE SketchedItems (
    number INTEGER NOT NULL,
    vector_set INTEGER NOT NULL,
    through_revision INTEGER NOT NULL,
    PRIMARY KEY (number, vector_set, through_revision)
) WITHOUT ROWID;
COMMIT;
