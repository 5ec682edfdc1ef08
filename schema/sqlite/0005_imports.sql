-- What has been imported, as hashes.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (5);

CREATE TABLE Imports (
    namespace TEXT NOT NULL,
    origin TEXT NOT NULL,
    item_id TEXT,
    PRIMARY KEY (namespace, origin)
) WITHOUT ROWID;
COMMIT;
