-- The six base tables. Those that are there already are kept as they are.
-- Every migration is one batch and one transaction, and is safe to run again.
SET NOCOUNT ON;
SET XACT_ABORT ON;
BEGIN TRANSACTION;
DECLARE @lock INT;
EXEC @lock = sp_getapplock @Resource = N'sql-memory schema', @LockMode = N'Exclusive', @LockTimeout = 600000;
IF @lock < 0 THROW 50000, N'Another session is changing the memory schema. Run this again later.', 1;

IF OBJECT_ID(N'memory.SchemaVersions') IS NULL
BEGIN
    IF EXISTS (
        SELECT 1 FROM sys.tables AS t
        WHERE t.schema_id = SCHEMA_ID(N'memory')
          AND LOWER(t.name) IN (N'memories', N'taskqueue', N'activitylog', N'sessions', N'knowledgeindex', N'todos')
          AND NOT EXISTS (
              SELECT 1 FROM sys.columns AS c
              WHERE c.object_id = t.object_id AND c.name = N'id' AND TYPE_NAME(c.user_type_id) = N'uniqueidentifier'
          )
    ) THROW 50000, N'The memory schema has tables in another layout. Nothing was changed.', 1;

    IF SCHEMA_ID(N'memory') IS NULL EXEC (N'CREATE SCHEMA memory');

    IF OBJECT_ID(N'memory.Memories') IS NULL
    CREATE TABLE memory.Memories (
        [id] UNIQUEIDENTIFIER PRIMARY KEY DEFAULT NEWID(),
        [category] NVARCHAR(100) NOT NULL,
        [key] NVARCHAR(255) NOT NULL,
        [content] NVARCHAR(MAX) NOT NULL,
        [importance] INT NULL DEFAULT 3,
        [tags] NVARCHAR(500) NULL DEFAULT '',
        [status] NVARCHAR(50) NULL DEFAULT 'active',
        [created_at] DATETIME2 NULL DEFAULT GETUTCDATE(),
        [updated_at] DATETIME2 NULL DEFAULT GETUTCDATE()
    );

    IF OBJECT_ID(N'memory.TaskQueue') IS NULL
    CREATE TABLE memory.TaskQueue (
        [id] UNIQUEIDENTIFIER PRIMARY KEY DEFAULT NEWID(),
        [agent] NVARCHAR(100) NOT NULL,
        [task_type] NVARCHAR(100) NOT NULL,
        [payload] NVARCHAR(MAX) NULL DEFAULT '',
        [priority] INT NULL DEFAULT 5,
        [status] NVARCHAR(50) NULL DEFAULT 'pending',
        [retries] INT NULL DEFAULT 0,
        [model_hint] NVARCHAR(100) NULL DEFAULT '',
        [created_at] DATETIME2 NULL DEFAULT GETUTCDATE(),
        [updated_at] DATETIME2 NULL DEFAULT GETUTCDATE(),
        [claimed_at] DATETIME2 NULL,
        [completed_at] DATETIME2 NULL,
        [error] NVARCHAR(MAX) NULL DEFAULT ''
    );

    IF OBJECT_ID(N'memory.ActivityLog') IS NULL
    CREATE TABLE memory.ActivityLog (
        [id] UNIQUEIDENTIFIER PRIMARY KEY DEFAULT NEWID(),
        [event_type] NVARCHAR(100) NOT NULL,
        [agent] NVARCHAR(100) NULL DEFAULT '',
        [description] NVARCHAR(MAX) NULL DEFAULT '',
        [metadata] NVARCHAR(MAX) NULL DEFAULT '',
        [importance] INT NULL DEFAULT 3,
        [created_at] DATETIME2 NULL DEFAULT GETUTCDATE()
    );

    IF OBJECT_ID(N'memory.Sessions') IS NULL
    CREATE TABLE memory.Sessions (
        [id] UNIQUEIDENTIFIER PRIMARY KEY DEFAULT NEWID(),
        [session_key] NVARCHAR(255) NOT NULL,
        [agent] NVARCHAR(100) NULL DEFAULT '',
        [status] NVARCHAR(50) NULL DEFAULT 'active',
        [metadata] NVARCHAR(MAX) NULL DEFAULT '',
        [started_at] DATETIME2 NULL DEFAULT GETUTCDATE(),
        [ended_at] DATETIME2 NULL
    );

    IF OBJECT_ID(N'memory.KnowledgeIndex') IS NULL
    CREATE TABLE memory.KnowledgeIndex (
        [id] UNIQUEIDENTIFIER PRIMARY KEY DEFAULT NEWID(),
        [domain] NVARCHAR(100) NOT NULL,
        [key] NVARCHAR(255) NOT NULL,
        [content] NVARCHAR(MAX) NOT NULL,
        [source] NVARCHAR(255) NULL DEFAULT '',
        [tags] NVARCHAR(500) NULL DEFAULT '',
        [created_at] DATETIME2 NULL DEFAULT GETUTCDATE()
    );

    IF OBJECT_ID(N'memory.Todos') IS NULL
    CREATE TABLE memory.Todos (
        [id] UNIQUEIDENTIFIER PRIMARY KEY DEFAULT NEWID(),
        [title] NVARCHAR(500) NOT NULL,
        [description] NVARCHAR(MAX) NULL DEFAULT '',
        [priority] INT NULL DEFAULT 3,
        [status] NVARCHAR(50) NULL DEFAULT 'open',
        [tags] NVARCHAR(500) NULL DEFAULT '',
        [created_at] DATETIME2 NULL DEFAULT GETUTCDATE(),
        [updated_at] DATETIME2 NULL DEFAULT GETUTCDATE(),
        [closed_at] DATETIME2 NULL
    );

    -- index_version says which analyzer built the search index; 0 makes the library build it.
    CREATE TABLE memory.SchemaVersions (
        [version] INT NOT NULL PRIMARY KEY,
        [index_version] INT NOT NULL DEFAULT 0,
        [applied_at] DATETIME2(6) NOT NULL DEFAULT SYSUTCDATETIME()
    );
    INSERT INTO memory.SchemaVersions ([version]) VALUES (1);
    SELECT 1 AS [applied];
END;
COMMIT;
