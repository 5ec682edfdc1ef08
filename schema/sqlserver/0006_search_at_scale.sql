-- What search needs in a large store.
SET NOCOUNT ON;
SET XACT_ABORT ON;
BEGIN TRANSACTION;
DECLARE @lock INT;
EXEC @lock = sp_getapplock @Resource = N'sql-memory schema', @LockMode = N'Exclusive', @LockTimeout = 600000;
IF @lock < 0 THROW 50000, N'Another session is changing the memory schema. Run this again later.', 1;

IF (SELECT MAX([version]) FROM memory.SchemaVersions) = 5
BEGIN
    -- epoch changes when vectors are erased, which tells each process to drop its copy of them.
    ALTER TABLE memory.VectorSets ADD [epoch] INT NOT NULL DEFAULT 0;

    -- A short form, in base64, of the vectors whose revisions are in a range. NULL while it waits to be made again.
    CREATE TABLE memory.Sketches (
        [vector_set] INT NOT NULL,
        [through_revision] BIGINT NOT NULL,
        [after_revision] BIGINT NOT NULL,
        [sketch] VARCHAR(MAX) NULL,
        PRIMARY KEY ([vector_set], [through_revision])
    );

    -- Every sketch that an item has been in, so that erasing the item reaches them all.
    CREATE TABLE memory.SketchedItems (
        [number] BIGINT NOT NULL,
        [vector_set] INT NOT NULL,
        [through_revision] BIGINT NOT NULL,
        PRIMARY KEY ([number], [vector_set], [through_revision])
    );

    INSERT INTO memory.SchemaVersions ([version]) VALUES (6);
    SELECT 6 AS [applied];
END;
COMMIT;
