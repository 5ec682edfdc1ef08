-- What search needs in a large store.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (6);
COMMIT;
