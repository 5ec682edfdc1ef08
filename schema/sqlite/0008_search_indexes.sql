-- Leaves out of the indexes what no query reads, and adds one for wings.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (8);

-- Messages, which are most of a store, are never listed by category. A query must name its kind to use this.
DROP INDEX Items_by_category;
CREATE INDEX Items_by_category ON Items (namespace, kind, category_key, at, ordering)
WHERE kind = 'memory' OR kind = 'knowledge' OR kind = 'event' OR kind = 'fact' OR kind = 'rollup';

-- Writes to the default wing are spared this index. A query must repeat the condition to use it.
CREATE INDEX Items_by_wing ON Items (namespace, wing_key, kind) WHERE wing_key <> 'default';

-- Search asks only which passages have a term, and not where in them it is.
DROP TABLE TermInstances;
DROP TABLE Terms;
CREATE VIRTUAL TABLE Terms USING fts5 (
    body, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '-._@:/+#'"
);
CREATE VIRTUAL TABLE TermInstances USING fts5vocab (Terms, instance);
-- So that a leaf of the index fits in a page of 2,048 bytes.
INSERT INTO Terms (Terms, rank) VALUES ('pgsz', 1980);
INSERT INTO Terms (rowid, body)
SELECT p.passage, replace(p.terms, ' ', ' ' || s.number || '_')
FROM Passages AS p CROSS JOIN Items AS i CROSS JOIN Namespaces AS s
WHERE i.number = p.passage / 65536 AND s.namespace = i.namespace;

COMMIT;
