-- Namespaces, wings, leases, messages and history.
-- New columns are nullable or have defaults, so SQL written for the base tables keeps working.
SET NOCOUNT ON;
SET XACT_ABORT ON;
BEGIN TRANSACTION;
DECLARE @lock INT;
EXEC @lock = sp_getapplock @Resource = N'sql-memory schema', @LockMode = N'Exclusive', @LockTimeout = 600000;
IF @lock < 0 THROW 50000, N'Another session is changing the memory schema. Run this again later.', 1;

IF (SELECT MAX([version]) FROM memory.SchemaVersions) = 1
BEGIN
    ALTER TABLE memory.Memories ADD [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT 'default';
    ALTER TABLE memory.Memories ADD [wing] NVARCHAR(100) NOT NULL DEFAULT 'default';
    ALTER TABLE memory.Memories ADD [room] NVARCHAR(100) NOT NULL DEFAULT '';
    ALTER TABLE memory.Memories ADD [at] DATETIME2(6) NULL;
    ALTER TABLE memory.Memories ADD [valid_from] DATETIME2(6) NULL;
    ALTER TABLE memory.Memories ADD [expires_at] DATETIME2(6) NULL;

    ALTER TABLE memory.KnowledgeIndex ADD [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT 'default';
    ALTER TABLE memory.KnowledgeIndex ADD [wing] NVARCHAR(100) NOT NULL DEFAULT 'default';
    ALTER TABLE memory.KnowledgeIndex ADD [room] NVARCHAR(100) NOT NULL DEFAULT '';
    ALTER TABLE memory.KnowledgeIndex ADD [importance] INT NOT NULL DEFAULT 3;
    ALTER TABLE memory.KnowledgeIndex ADD [status] NVARCHAR(50) NOT NULL DEFAULT 'active';
    ALTER TABLE memory.KnowledgeIndex ADD [at] DATETIME2(6) NULL;
    ALTER TABLE memory.KnowledgeIndex ADD [valid_from] DATETIME2(6) NULL;
    ALTER TABLE memory.KnowledgeIndex ADD [updated_at] DATETIME2(6) NULL;

    ALTER TABLE memory.ActivityLog ADD [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT 'default';
    ALTER TABLE memory.ActivityLog ADD [wing] NVARCHAR(100) NOT NULL DEFAULT 'default';
    ALTER TABLE memory.ActivityLog ADD [room] NVARCHAR(100) NOT NULL DEFAULT '';
    ALTER TABLE memory.ActivityLog ADD [category] NVARCHAR(100) NOT NULL DEFAULT '';
    ALTER TABLE memory.ActivityLog ADD [tags] NVARCHAR(500) NOT NULL DEFAULT '';
    ALTER TABLE memory.ActivityLog ADD [status] NVARCHAR(50) NOT NULL DEFAULT 'active';

    ALTER TABLE memory.Todos ADD [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT 'default';
    ALTER TABLE memory.Todos ADD [wing] NVARCHAR(100) NOT NULL DEFAULT 'default';
    ALTER TABLE memory.Todos ADD [room] NVARCHAR(100) NOT NULL DEFAULT '';
    ALTER TABLE memory.Todos ADD [importance] INT NOT NULL DEFAULT 3;
    ALTER TABLE memory.Todos ADD [due_at] DATETIME2(6) NULL;
    ALTER TABLE memory.Todos ADD [former_status] NVARCHAR(50) NULL;

    ALTER TABLE memory.TaskQueue ADD [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT 'default';
    ALTER TABLE memory.TaskQueue ADD [result] NVARCHAR(MAX) NULL;
    ALTER TABLE memory.TaskQueue ADD [run_at] DATETIME2(6) NULL;
    ALTER TABLE memory.TaskQueue ADD [max_retries] INT NOT NULL DEFAULT 0;
    ALTER TABLE memory.TaskQueue ADD [dedupe_key] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NULL;
    ALTER TABLE memory.TaskQueue ADD [claim] UNIQUEIDENTIFIER NULL;
    ALTER TABLE memory.TaskQueue ADD [lease_until] DATETIME2(6) NULL;
    ALTER TABLE memory.TaskQueue ADD [lost_leases] INT NOT NULL DEFAULT 0;
    ALTER TABLE memory.TaskQueue ADD [former_status] NVARCHAR(50) NULL;
    ALTER TABLE memory.TaskQueue ADD [ordering] NVARCHAR(36) COLLATE Latin1_General_100_BIN2 NULL;

    ALTER TABLE memory.Sessions ADD [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT 'default';
    ALTER TABLE memory.Sessions ADD [last_position] INT NOT NULL DEFAULT 0;

    CREATE TABLE memory.Messages (
        [id] UNIQUEIDENTIFIER NOT NULL PRIMARY KEY DEFAULT NEWID(),
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL DEFAULT 'default',
        [session] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [position] INT NOT NULL,
        [role] NVARCHAR(50) NOT NULL,
        [name] NVARCHAR(255) NOT NULL DEFAULT '',
        [content] NVARCHAR(MAX) NOT NULL,
        [metadata] NVARCHAR(MAX) NOT NULL DEFAULT '',
        [category] NVARCHAR(100) NOT NULL DEFAULT '',
        [wing] NVARCHAR(100) NOT NULL DEFAULT 'default',
        [room] NVARCHAR(100) NOT NULL DEFAULT '',
        [tags] NVARCHAR(500) NOT NULL DEFAULT '',
        [importance] INT NOT NULL DEFAULT 3,
        [status] NVARCHAR(50) NOT NULL DEFAULT 'active',
        [created_at] DATETIME2(6) NOT NULL DEFAULT SYSUTCDATETIME()
    );

    CREATE TABLE memory.History (
        [number] BIGINT IDENTITY NOT NULL PRIMARY KEY,
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [item_id] UNIQUEIDENTIFIER NOT NULL,
        [content] NVARCHAR(MAX) NOT NULL,
        [valid_from] DATETIME2(6) NULL,
        [valid_to] DATETIME2(6) NOT NULL
    );

    -- One row for each recent write, so that a client that lost its reply can tell whether it committed.
    CREATE TABLE memory.Receipts (
        [receipt] NVARCHAR(36) COLLATE Latin1_General_100_BIN2 NOT NULL PRIMARY KEY,
        [created_at] DATETIME2(6) NOT NULL DEFAULT SYSUTCDATETIME()
    );

    -- The queue and the todo list are read in index order, where a NULL has no place.
    UPDATE memory.TaskQueue SET [status] = COALESCE([status], 'pending'), [priority] = COALESCE([priority], 5)
    WHERE [status] IS NULL OR [priority] IS NULL;
    UPDATE memory.Todos SET [status] = COALESCE([status], 'open'), [priority] = COALESCE([priority], 3)
    WHERE [status] IS NULL OR [priority] IS NULL;

    INSERT INTO memory.SchemaVersions ([version]) VALUES (2);
    SELECT 2 AS [applied];
END;
COMMIT;
