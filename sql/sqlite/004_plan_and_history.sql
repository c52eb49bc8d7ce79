-- Results written before this have no url_pattern until their audit is analyzed again.
ALTER TABLE results ADD COLUMN url_pattern TEXT;

-- The plan may keep nothing of a cluster. SQLite drops a NOT NULL only with its table.
CREATE TABLE new_clusters (
    audit_id INTEGER NOT NULL,
    cluster_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    size INTEGER NOT NULL,
    resolution TEXT NOT NULL,
    actionable BOOLEAN NOT NULL,
    preferred_url TEXT,
    causes TEXT NOT NULL,
    urls TEXT NOT NULL
);
INSERT INTO new_clusters SELECT * FROM clusters;
DROP TABLE clusters;
ALTER TABLE new_clusters RENAME TO clusters;
CREATE INDEX clusters_audit ON clusters (audit_id);

CREATE TABLE new_groups (
    audit_id INTEGER NOT NULL,
    group_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    size INTEGER NOT NULL,
    resolution TEXT NOT NULL,
    actionable BOOLEAN NOT NULL,
    preferred_url TEXT,
    urls TEXT NOT NULL
);
INSERT INTO new_groups SELECT * FROM groups;
DROP TABLE groups;
ALTER TABLE new_groups RENAME TO groups;
CREATE INDEX groups_audit ON groups (audit_id);

-- The verdict and counts repeat the summary's, which is too large to unpack for every row of a chart.
ALTER TABLE audits ADD COLUMN site TEXT NOT NULL DEFAULT '';
ALTER TABLE audits ADD COLUMN verdict TEXT;
ALTER TABLE audits ADD COLUMN counts TEXT;

UPDATE audits SET verdict = json_extract(summary, '$.verdict'), counts = json_extract(summary, '$.counts')
WHERE status IN ('complete', 'partial');

-- Sites are named as store/audits.py names them.
WITH stored AS (
    SELECT id, CAST(options AS TEXT) AS options, json_extract(CAST(options AS TEXT), '$.live') AS live FROM audits
), starts AS (
    SELECT stored.id, substr(value, instr(value, '://') + 3) AS address
    FROM stored, json_each(options, '$.start') WHERE live IS NULL
), addresses AS (
    SELECT id, rtrim(substr(live, instr(live, '://') + 3), '/') AS address, ' (build)' AS kind
    FROM stored WHERE live IS NOT NULL
    UNION ALL
    SELECT id, substr(address, 1, instr(address, '/') - 1), '' FROM starts
    UNION ALL
    SELECT id, json_extract(CAST(note AS TEXT), '$[0]'), ' (list)'
    FROM stored JOIN notes ON audit_id = id AND topic = 'site' WHERE json_array_length(options, '$.start') = 0
), sites AS (
    SELECT DISTINCT id, CASE WHEN address LIKE 'www.%.%' THEN substr(address, 5) ELSE address END AS name, kind
    FROM addresses
)
UPDATE audits SET site = coalesce(
    (SELECT group_concat(name, ' ') || kind FROM (SELECT name, kind FROM sites WHERE id = audits.id ORDER BY name)), ''
);

CREATE VIEW audit_history AS
SELECT
    name AS audit,
    site,
    started_at,
    finished_at,
    status,
    verdict,
    json_extract(counts, '$.urls') AS urls,
    json_extract(counts, '$.pages') AS pages,
    json_extract(counts, '$.classes.exact') + json_extract(counts, '$.classes.near')
        + json_extract(counts, '$.classes.shared') AS duplicated,
    json_extract(counts, '$.classes.exact') AS exact,
    json_extract(counts, '$.classes.near') AS near,
    json_extract(counts, '$.classes.shared') AS shared,
    json_extract(counts, '$.classes.thin') AS thin,
    json_extract(counts, '$.actionable.CRITICAL') AS critical,
    json_extract(counts, '$.actionable.WARNING') AS warning,
    json_extract(counts, '$.actionable.NOTICE') AS notice
FROM audits;

CREATE TABLE tasks (
    audit_id INTEGER NOT NULL,
    position INTEGER NOT NULL,  -- from 1, first things first
    task_id TEXT NOT NULL,
    severity TEXT NOT NULL,
    cause TEXT NOT NULL,
    change TEXT,
    title TEXT NOT NULL,
    action TEXT NOT NULL,
    urls INTEGER NOT NULL,
    clicks INTEGER,
    first_seen TEXT,
    PRIMARY KEY (audit_id, position)
);

-- Summaries written before format 2 have no tasks.
INSERT INTO tasks (audit_id, position, task_id, severity, cause, title, action, urls, clicks)
SELECT
    audits.id, key + 1, json_extract(value, '$.task_id'), json_extract(value, '$.severity'),
    json_extract(value, '$.cause'), json_extract(value, '$.title'), json_extract(value, '$.action'),
    json_extract(value, '$.urls'), json_extract(value, '$.clicks')
FROM audits, json_each(summary, '$.tasks')
WHERE status IN ('complete', 'partial');

-- It stays empty here, since this file lies in the folder that has the output files.
CREATE TABLE files (
    audit_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    part INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (audit_id, name, part)
);
