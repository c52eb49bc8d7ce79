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
