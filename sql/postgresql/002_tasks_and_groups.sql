-- Results written before this have nulls here until their audit is analyzed again.

ALTER TABLE results ADD COLUMN page_type TEXT;
ALTER TABLE results ADD COLUMN preferred_url TEXT;
ALTER TABLE results ADD COLUMN task_ids JSONB;
ALTER TABLE results ADD COLUMN same_body_group_id TEXT;
ALTER TABLE results ADD COLUMN rewritten_group_id TEXT;
ALTER TABLE results ADD COLUMN clicks BIGINT;
ALTER TABLE results ADD COLUMN impressions BIGINT;

CREATE TABLE groups (
    audit_id INTEGER NOT NULL,
    group_id TEXT NOT NULL,
    kind TEXT NOT NULL,  -- same_body or rewritten
    size INTEGER NOT NULL,
    resolution TEXT NOT NULL,
    actionable BOOLEAN NOT NULL,
    preferred_url TEXT NOT NULL,
    urls JSONB NOT NULL
);
CREATE INDEX groups_audit ON groups (audit_id);
