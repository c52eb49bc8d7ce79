-- Results written before this have no url_pattern until their audit is analyzed again.
ALTER TABLE results ADD COLUMN url_pattern TEXT;

-- The plan may keep nothing of a cluster.
ALTER TABLE clusters ALTER COLUMN preferred_url DROP NOT NULL;
ALTER TABLE groups ALTER COLUMN preferred_url DROP NOT NULL;

-- The verdict and counts repeat the summary's, which is too large to unpack for every row of a chart.
ALTER TABLE audits ADD COLUMN site TEXT NOT NULL DEFAULT '';
ALTER TABLE audits ADD COLUMN verdict TEXT;
ALTER TABLE audits ADD COLUMN counts JSONB;

UPDATE audits SET verdict = summary ->> 'verdict', counts = summary -> 'counts' WHERE status IN ('complete', 'partial');

-- Sites are named as store/audits.py names them. JSONB cannot hold a NUL.
WITH stored AS (
    SELECT id, replace(convert_from(options, 'UTF8'), '\u0000', '\ufffd')::jsonb AS options FROM audits
), addresses AS (
    SELECT id, rtrim(split_part(options ->> 'live', '://', 2), '/') AS address, ' (build)' AS kind
    FROM stored WHERE options ->> 'live' IS NOT NULL
    UNION ALL
    SELECT id, split_part(url, '/', 3), ''
    FROM stored, jsonb_array_elements_text(options -> 'start') AS url WHERE options ->> 'live' IS NULL
    UNION ALL
    SELECT id, convert_from(note, 'UTF8')::jsonb ->> 0, ' (list)'
    FROM stored JOIN notes ON audit_id = id AND topic = 'site' WHERE options -> 'start' = '[]'
), sites AS (
    SELECT DISTINCT id, regexp_replace(address, '^www\.(?=[^/]*\.)', '') AS name, kind FROM addresses
)
UPDATE audits SET site = named.site
FROM (SELECT id, string_agg(name, ' ' ORDER BY name COLLATE "C") || kind AS site FROM sites GROUP BY id, kind) AS named
WHERE named.id = audits.id;

CREATE VIEW audit_history AS
SELECT
    name AS audit,
    site,
    started_at,
    finished_at,
    status,
    verdict,
    (counts ->> 'urls')::integer AS urls,
    (counts ->> 'pages')::integer AS pages,
    (counts #>> '{classes,exact}')::integer + (counts #>> '{classes,near}')::integer
        + (counts #>> '{classes,shared}')::integer AS duplicated,
    (counts #>> '{classes,exact}')::integer AS exact,
    (counts #>> '{classes,near}')::integer AS near,
    (counts #>> '{classes,shared}')::integer AS shared,
    (counts #>> '{classes,thin}')::integer AS thin,
    (counts #>> '{actionable,CRITICAL}')::integer AS critical,
    (counts #>> '{actionable,WARNING}')::integer AS warning,
    (counts #>> '{actionable,NOTICE}')::integer AS notice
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
    clicks BIGINT,
    first_seen TIMESTAMPTZ,
    PRIMARY KEY (audit_id, position)
);

-- Summaries written before format 2 have no tasks.
INSERT INTO tasks (audit_id, position, task_id, severity, cause, title, action, urls, clicks)
SELECT
    id, number, task ->> 'task_id', task ->> 'severity', task ->> 'cause', task ->> 'title', task ->> 'action',
    (task ->> 'urls')::integer, (task ->> 'clicks')::bigint
FROM audits, jsonb_array_elements(summary -> 'tasks') WITH ORDINALITY AS listed (task, number)
WHERE status IN ('complete', 'partial');

-- The output files, for commands on a machine that does not have the folder.
CREATE TABLE files (
    audit_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    part INTEGER NOT NULL,
    content BYTEA NOT NULL,  -- compressed with Zstandard
    PRIMARY KEY (audit_id, name, part)
);
