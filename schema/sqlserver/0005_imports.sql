-- What has been imported, as hashes.
SET NOCOUNT ON;
SET XACT_ABORT ON;
BEGIN TRANSACTION;
DECLARE @lock INT;
EXEC @lock = sp_getapplock @Resource = N'sql-memory schema', @LockMode = N'Exclusive', @LockTimeout = 600000;
IF @lock < 0 THROW 50000, N'Another session is changing the memory schema. Run this again later.', 1;

IF (SELECT MAX([version]) FROM memory.SchemaVersions) = 4
BEGIN
    CREATE TABLE memory.Imports (
        [namespace] NVARCHAR(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [origin] NVARCHAR(36) COLLATE Latin1_General_100_BIN2 NOT NULL,
        [item_id] UNIQUEIDENTIFIER NULL,
        PRIMARY KEY ([namespace], [origin])
    );

    INSERT INTO memory.SchemaVersions ([version]) VALUES (5);
    SELECT 5 AS [applied];
END;
COMMIT;
