-- Results written before this have no url_pattern until their audit is analyzed again.
ALTER TABLE results ADD COLUMN url_pattern TEXT;

-- The plan may keep nothing of a cluster.
ALTER TABLE clusters ALTER COLUMN preferred_url DROP NOT NULL;
ALTER TABLE groups ALTER COLUMN preferred_url DROP NOT NULL;
