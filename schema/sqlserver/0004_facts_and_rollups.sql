-- Sources, the graph, rollups, and the indexes that briefings read.
SET NOCOUNT ON;
SET XACT_ABORT ON;
BEGIN TRANSACTION;
DECLARE @lock INT;
EXEC @lock = sp_getapplock @Resource = N'sql-memory schema', @LockMode = N'Exclusive', @LockTimeout = 600000;
IF @lock < 0 THROW 50000, N'Another session is changing the memory schema. Run this again later.', 1;

IF (SELECT MAX([version]) FROM memory.SchemaVersions) = 3
BEGIN
    ALTER TABLE memory.Memories ADD [metadata] NVARCHAR(MAX) NOT NULL DEFAULT '';
    ALTER TABLE memory.Memories ADD [source] NVARCHAR(255) NOT NULL DEFAULT '';
    ALTER TABLE memory.Messages ADD [source] NVARCHAR(255) NOT NULL DEFAULT '';
    ALTER TABLE memory.ActivityLog ADD [source] NVARCHAR(255) NOT NULL DEFAULT '';
    ALTER TABLE memory.Todos ADD [source] NVARCHAR(255) NOT NULL DEFAULT '';

    CREATE TABLE memory.Facts (
        [id] UNIQUEIDENTIFIER NOT NULL PRIMARY KEY DEFAULT NEWID(),
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT 'default',
        [subject] NVARCHAR(255) NOT NULL,
        [predicate] NVARCHAR(100) NOT NULL,
        [object] NVARCHAR(MAX) NOT NULL,
        [valid_from] DATETIME2(6) NOT NULL DEFAULT SYSUTCDATETIME(),
        [valid_to] DATETIME2(6) NULL,
        [source] NVARCHAR(255) NOT NULL DEFAULT '',
        [wing] NVARCHAR(100) NOT NULL DEFAULT 'default',
        [room] NVARCHAR(100) NOT NULL DEFAULT '',
        [tags] NVARCHAR(500) NOT NULL DEFAULT '',
        [importance] INT NOT NULL DEFAULT 3,
        [status] NVARCHAR(50) NOT NULL DEFAULT 'active',
        [created_at] DATETIME2(6) NOT NULL DEFAULT SYSUTCDATETIME(),
        [updated_at] DATETIME2(6) NULL
    );

    -- In Items, a fact's subject is its speaker_key and its predicate is its category_key.
    -- Through EXEC, since a batch is compiled before its new column exists.
    ALTER TABLE memory.Items ADD [object_key] NVARCHAR(100) COLLATE Latin1_General_100_BIN2 NULL;
    EXEC (N'CREATE INDEX Items_by_object ON memory.Items ([namespace], [object_key])');
    CREATE INDEX Items_by_subject ON memory.Items ([namespace], [kind], [speaker_key], [category_key]);
    CREATE INDEX Items_by_importance ON memory.Items ([namespace], [kind], [importance], [at], [ordering]);
    DROP INDEX Todos_by_status ON memory.Todos;
    CREATE INDEX Todos_by_turn ON memory.Todos ([namespace], [status], [priority], [created_at], [id]);

    -- A period runs from period_start up to, but not including, period_end. quotes points into its entries.
    CREATE TABLE memory.Rollups (
        [id] UNIQUEIDENTIFIER NOT NULL PRIMARY KEY,
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [level] NVARCHAR(20) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [period_start] DATETIME2(6) NOT NULL,
        [period_end] DATETIME2(6) NOT NULL,
        [content] NVARCHAR(MAX) NOT NULL,
        [entries] INT NOT NULL,
        [source_length] BIGINT NOT NULL,
        [quotes] NVARCHAR(MAX) NOT NULL,
        [wing] NVARCHAR(100) NOT NULL,
        [room] NVARCHAR(100) NOT NULL,
        [tags] NVARCHAR(500) NOT NULL,
        [importance] INT NOT NULL,
        [status] NVARCHAR(50) NOT NULL,
        [created_at] DATETIME2(6) NOT NULL,
        [updated_at] DATETIME2(6) NULL
    );
    CREATE UNIQUE INDEX Rollups_by_period ON memory.Rollups ([namespace], [level], [period_start]);

    -- Writes up to the revision rolled_revision have put their periods in DuePeriods.
    ALTER TABLE memory.Namespaces ADD [rolled_revision] BIGINT NOT NULL DEFAULT 0;

    -- Periods whose rollup is yet to be made, or made again. mark changes whenever there is a new reason.
    CREATE TABLE memory.DuePeriods (
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [level] NVARCHAR(20) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [period_start] DATETIME2(6) NOT NULL,
        [period_end] DATETIME2(6) NOT NULL,
        [reason] NVARCHAR(20) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [mark] NVARCHAR(36) COLLATE Latin1_General_100_BIN2 NOT NULL,
        PRIMARY KEY ([namespace], [level], [period_start])
    );

    -- The day into which a memory was rolled up, since a new value moves it to another.
    CREATE TABLE memory.RolledUp (
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [ordering] NVARCHAR(36) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [day] DATETIME2(6) NOT NULL,
        PRIMARY KEY ([namespace], [ordering], [day])
    );
    CREATE INDEX RolledUp_by_day ON memory.RolledUp ([namespace], [day]);

    -- Items that were made from others, and that must not outlive what they quote.
    CREATE TABLE memory.Derivations (
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [source_id] UNIQUEIDENTIFIER NOT NULL,
        [derived_id] UNIQUEIDENTIFIER NOT NULL,
        PRIMARY KEY ([namespace], [source_id], [derived_id])
    );
    CREATE INDEX Derivations_by_derived ON memory.Derivations ([namespace], [derived_id]);

    INSERT INTO memory.SchemaVersions ([version]) VALUES (4);
    SELECT 4 AS [applied];
END;
COMMIT;
