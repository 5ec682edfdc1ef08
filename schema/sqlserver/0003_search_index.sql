-- Indexes, and the tables that reindex() can rebuild from the items.
-- No index is filtered: that would stop writes from sqlcmd, which has QUOTED_IDENTIFIER off.
SET NOCOUNT ON;
SET XACT_ABORT ON;
BEGIN TRANSACTION;
DECLARE @lock INT;
EXEC @lock = sp_getapplock @Resource = N'sql-memory schema', @LockMode = N'Exclusive', @LockTimeout = 600000;
IF @lock < 0 THROW 50000, N'Another session is changing the memory schema. Run this again later.', 1;

IF (SELECT MAX([version]) FROM memory.SchemaVersions) = 2
BEGIN
    -- One for each scope of a claim: a claim that had to sort would lock every pending task.
    CREATE INDEX TaskQueue_by_turn ON memory.TaskQueue ([status], [priority], [created_at], [ordering])
        INCLUDE ([task_type], [run_at], [lease_until], [claim]);
    CREATE INDEX TaskQueue_by_agent ON memory.TaskQueue ([status], [agent], [priority], [created_at], [ordering])
        INCLUDE ([namespace], [task_type], [run_at], [lease_until], [claim]);
    CREATE INDEX TaskQueue_by_namespace ON memory.TaskQueue ([namespace], [status], [priority], [created_at], [ordering])
        INCLUDE ([agent], [task_type], [run_at], [lease_until], [claim]);
    CREATE INDEX TaskQueue_by_both ON memory.TaskQueue ([namespace], [agent], [status], [priority], [created_at], [ordering])
        INCLUDE ([task_type], [run_at], [lease_until], [claim]);
    CREATE INDEX TaskQueue_by_finish ON memory.TaskQueue ([namespace], [completed_at]);
    CREATE INDEX TaskQueue_by_dedupe_key ON memory.TaskQueue ([namespace], [dedupe_key]);
    CREATE INDEX Todos_by_status ON memory.Todos ([namespace], [status], [priority]);
    CREATE INDEX Sessions_by_key ON memory.Sessions ([namespace], [session_key]);
    CREATE INDEX Messages_by_session ON memory.Messages ([namespace], [session], [position]);
    CREATE INDEX History_by_item ON memory.History ([item_id]);

    -- A write to an item locks its namespace's row and takes the next revision from it.
    CREATE TABLE memory.Namespaces (
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL PRIMARY KEY,
        [number] INT IDENTITY NOT NULL,
        [revision] BIGINT NOT NULL DEFAULT 0,
        [passages] BIGINT NOT NULL DEFAULT 0,
        [words] BIGINT NOT NULL DEFAULT 0
    );

    -- One row for each item but tasks. Letter case in the *_key columns was folded by the library.
    CREATE TABLE memory.Items (
        [number] BIGINT IDENTITY NOT NULL PRIMARY KEY,
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [id] UNIQUEIDENTIFIER NOT NULL,
        [ordering] NVARCHAR(36) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [revision] BIGINT NOT NULL,
        [kind] NVARCHAR(20) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [identity_key] NVARCHAR(36) COLLATE Latin1_General_100_BIN2 NULL,
        [status_key] NVARCHAR(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [visible] INT NOT NULL,
        [category_key] NVARCHAR(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [wing_key] NVARCHAR(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [room_key] NVARCHAR(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [speaker_key] NVARCHAR(100) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [tag_keys] NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [tag_terms] NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [cues] INT NOT NULL,
        [session] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NULL,
        [position] INT NULL,
        [importance] INT NOT NULL,
        [at] DATETIME2(6) NOT NULL,
        [expires_at] DATETIME2(6) NULL,
        [digest] NVARCHAR(36) COLLATE Latin1_General_100_BIN2 NOT NULL
    );
    CREATE UNIQUE INDEX Items_by_ordering ON memory.Items ([namespace], [ordering]);
    CREATE INDEX Items_by_revision ON memory.Items ([namespace], [revision]);
    CREATE INDEX Items_by_identity ON memory.Items ([namespace], [identity_key]);
    CREATE INDEX Items_by_time ON memory.Items ([namespace], [kind], [at], [ordering]);
    CREATE INDEX Items_by_category ON memory.Items ([namespace], [kind], [category_key], [at], [ordering]);
    CREATE INDEX Items_by_session ON memory.Items ([namespace], [session], [position]);

    -- passage = the item's number * 65536 + the passage's place in the item.
    CREATE TABLE memory.Passages (
        [passage] BIGINT NOT NULL PRIMARY KEY,
        [first_char] INT NOT NULL,
        [end_char] INT NOT NULL,
        [words] INT NOT NULL,
        [terms] NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2 NOT NULL
    );

    CREATE TABLE memory.Terms (
        [namespace_number] INT NOT NULL,
        [term] NVARCHAR(64) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [passage] BIGINT NOT NULL,
        [frequency] INT NOT NULL,
        PRIMARY KEY ([namespace_number], [term], [passage])
    );

    -- One model's vectors in one namespace. probe is that model's vector of a fixed text.
    -- Items up to the revision embedded_through have their vectors; revision counts batches of vectors.
    CREATE TABLE memory.VectorSets (
        [vector_set] INT IDENTITY NOT NULL PRIMARY KEY,
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [model] NVARCHAR(200) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [dimensions] INT NOT NULL,
        [probe] VARCHAR(MAX) NOT NULL,
        [embedded_through] BIGINT NOT NULL,
        [complete] INT NOT NULL,
        [revision] BIGINT NOT NULL DEFAULT 0
    );
    CREATE UNIQUE INDEX VectorSets_by_model ON memory.VectorSets ([namespace], [model]);

    -- vector is base64 of one signed byte for each dimension.
    CREATE TABLE memory.Vectors (
        [passage] BIGINT NOT NULL,
        [vector_set] INT NOT NULL,
        [revision] BIGINT NOT NULL,
        [vector] VARCHAR(MAX) COLLATE Latin1_General_100_BIN2 NOT NULL,
        PRIMARY KEY ([passage], [vector_set])
    );
    CREATE INDEX Vectors_by_revision ON memory.Vectors ([vector_set], [revision]);

    INSERT INTO memory.SchemaVersions ([version]) VALUES (3);
    SELECT 3 AS [applied];
END;
COMMIT;
