-- What keeps writes and claims quick.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (7);
COMMIT;
