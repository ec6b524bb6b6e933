// The tables of a new project. migration.ts brings an older project's to the same shape.

/** "MXTG", which tells a project from other SQLite files. */
export const APPLICATION_ID = 0x4d585447;
export const SCHEMA_VERSION = 2;

// Posts are stored as JSON, whose escapes keep the NULs and lone surrogates that SQLite's text would lose.
export const SCHEMA = `
  CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE posts (
    id INTEGER PRIMARY KEY,
    state TEXT NOT NULL DEFAULT 'open',  -- state and gold follow from the post's saves
    gold TEXT,
    key TEXT NOT NULL UNIQUE,            -- hashes of its letters, and of its text and fields
    fingerprint INTEGER NOT NULL,        -- shared by copies; in its order, posts are shuffled
    held_out INTEGER NOT NULL,
    search TEXT NOT NULL,                -- the text without case or accents
    document TEXT NOT NULL,
    fields TEXT,                         -- the record's other fields
    origin INTEGER                       -- the change that imported it
  );
  CREATE INDEX posts_by_state ON posts (state);
  CREATE INDEX posts_shuffled ON posts (state, held_out, fingerprint);
  CREATE INDEX posts_by_fingerprint ON posts (fingerprint);

  -- The history. A change that is undone stays, and its saves stop counting.
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    person TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    detail TEXT NOT NULL,
    undone_by TEXT
  );

  -- Everything that anyone ever said about a post. Rows are never deleted.
  CREATE TABLE saves (
    sequence INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    post INTEGER NOT NULL REFERENCES posts,
    person TEXT NOT NULL,
    kind TEXT NOT NULL,
    entities TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    current INTEGER NOT NULL DEFAULT 1,  -- 0 once it is undone, or a later save has replaced it
    change INTEGER
  );
  CREATE INDEX saves_by_post ON saves (post);
  CREATE INDEX saves_by_change ON saves (change);

  -- What models make of posts: the suggestions last shown, and how unsure the newest model is of a sample.
  CREATE TABLE suggestions (post INTEGER PRIMARY KEY REFERENCES posts, entities TEXT NOT NULL);
  CREATE TABLE uncertainties (post INTEGER PRIMARY KEY REFERENCES posts, uncertainty REAL NOT NULL);
  CREATE INDEX uncertainties_in_order ON uncertainties (uncertainty);
  CREATE TABLE model (id INTEGER PRIMARY KEY CHECK (id = 1), bytes BLOB NOT NULL);

  CREATE TABLE tallies (state TEXT PRIMARY KEY, posts INTEGER NOT NULL DEFAULT 0);
  INSERT INTO tallies (state) VALUES ('open'), ('labelled'), ('disputed'), ('skipped');
  CREATE TRIGGER tally_new AFTER INSERT ON posts BEGIN
    UPDATE tallies SET posts = posts + 1 WHERE state = new.state;
  END;
  CREATE TRIGGER tally_changed AFTER UPDATE OF state ON posts BEGIN
    UPDATE tallies SET posts = posts + (state = new.state) - (state = old.state);
  END;

  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${SCHEMA_VERSION};
`;
