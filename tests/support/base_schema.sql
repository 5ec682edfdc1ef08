CREATE TABLE memory.Memories (id GUID, category NVARCHAR(100) NOT NULL, [key] NVARCHAR(255) NOT NULL,
    content NVARCHAR(MAX) NOT NULL, importance INT DEFAULT 3, tags NVARCHAR(500) DEFAULT '',
    status NVARCHAR(50) DEFAULT 'active', created_at NOW, updated_at NOW);
CREATE TABLE memory.TaskQueue (id GUID, agent NVARCHAR(100) NOT NULL, task_type NVARCHAR(100) NOT NULL,
    payload NVARCHAR(MAX) DEFAULT '', priority INT DEFAULT 5, status NVARCHAR(50) DEFAULT 'pending',
    retries INT DEFAULT 0, model_hint NVARCHAR(100) DEFAULT '', created_at NOW, updated_at NOW,
    claimed_at DATETIME2, completed_at DATETIME2, error NVARCHAR(MAX) DEFAULT '');
CREATE TABLE memory.ActivityLog (id GUID, event_type NVARCHAR(100) NOT NULL, agent NVARCHAR(100) DEFAULT '',
    description NVARCHAR(MAX) DEFAULT '', metadata NVARCHAR(MAX) DEFAULT '', importance INT DEFAULT 3, created_at NOW);
CREATE TABLE memory.Sessions (id GUID, session_key NVARCHAR(255) NOT NULL, agent NVARCHAR(100) DEFAULT '',
    status NVARCHAR(50) DEFAULT 'active', metadata NVARCHAR(MAX) DEFAULT '', started_at NOW, ended_at DATETIME2);
CREATE TABLE memory.KnowledgeIndex (id GUID, domain NVARCHAR(100) NOT NULL, [key] NVARCHAR(255) NOT NULL,
    content NVARCHAR(MAX) NOT NULL, source NVARCHAR(255) DEFAULT '', tags NVARCHAR(500) DEFAULT '', created_at NOW);
CREATE TABLE memory.Todos (id GUID, title NVARCHAR(500) NOT NULL, description NVARCHAR(MAX) DEFAULT '',
    priority INT DEFAULT 3, status NVARCHAR(50) DEFAULT 'open', tags NVARCHAR(500) DEFAULT '', created_at NOW,
    updated_at NOW, closed_at DATETIME2);
