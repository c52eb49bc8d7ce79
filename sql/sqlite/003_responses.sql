-- What a later audit needs to ask only for what changed. Crawls stored before this have no rows here.

CREATE TABLE responses (
    audit_id INTEGER NOT NULL,
    key BIGINT NOT NULL,
    client BIGINT NOT NULL,  -- a hash of the user agent, and of what else may choose a page's variant
    reuse SMALLINT NOT NULL,  -- 0 fetched in full, 1 taken over after a 304, 2 taken over on the sitemap's word
    headers BLOB NOT NULL,  -- JSON
    parsed BLOB,  -- JSON, compressed with Zstandard: the page's links and raw text
    PRIMARY KEY (audit_id, key)
);

CREATE TABLE lastmods (
    audit_id INTEGER NOT NULL,
    key BIGINT NOT NULL,
    lastmod TEXT NOT NULL,  -- as the sitemap spells it
    PRIMARY KEY (audit_id, key)
);
