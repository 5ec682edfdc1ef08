-- What keeps writes and claims quick.
BEGIN IMMEDIATE;
INSERT INTO SchemaVersions (version) VALUES (7);

-- Only waiting tasks have a turn, so finishing a task writes to fewer pages, and finished ones take less room.
DROP INDEX TaskQueue_by_turn;
DROP INDEX TaskQueue_by_agent;
DROP INDEX TaskQueue_by_both;
DROP INDEX TaskQueue_by_namespace;
-- run_at and claim are there so that a claim can pass over delayed and held tasks without reading their rows.
CREATE INDEX TaskQueue_by_namespace ON TaskQueue (namespace, status, priority, created_at, ordering, agent, run_at, claim);
CREATE INDEX TaskQueue_by_turn ON TaskQueue (status, priority, created_at, ordering, run_at) WHERE status = 'pending';
CREATE INDEX TaskQueue_by_agent ON TaskQueue (status, agent, priority, created_at, ordering, run_at)
WHERE status = 'pending';
CREATE INDEX TaskQueue_by_both ON TaskQueue (namespace, agent, status, priority, created_at, ordering, run_at)
WHERE status = 'pending';
CREATE INDEX TaskQueue_by_lease ON TaskQueue (status, lease_until, claim) WHERE status = 'processing';
COMMIT;
