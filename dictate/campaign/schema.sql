CREATE TABLE campaign (
    id INTEGER PRIMARY KEY CHECK (id = 0),
    token TEXT NOT NULL,  -- the organiser's
    rules TEXT NOT NULL DEFAULT '{}',
    layout TEXT NOT NULL DEFAULT '{}',  -- of the corpus page
    address TEXT NOT NULL,  -- where it was last served, for printing links
    revision INTEGER NOT NULL DEFAULT 0,  -- rises when automatic scores go out of date
    scored INTEGER NOT NULL DEFAULT 0,  -- the revision that `scores` describes
    scores TEXT NOT NULL DEFAULT '[]'
);
CREATE TABLE judges (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    token TEXT UNIQUE,  -- NULL once revoked
    kinds TEXT NOT NULL
);

CREATE TABLE segments (
    line INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    passage INTEGER NOT NULL,  -- the first line of its passage
    draw INTEGER NOT NULL  -- its place in the shuffle
);
CREATE INDEX segments_starting_passages ON segments (draw) WHERE line = passage;
CREATE INDEX segments_by_passage ON segments (passage);
-- A reference translation, or the output of a system or a translator.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    role TEXT NOT NULL CHECK (role IN ('reference', 'machine', 'human'))
);
CREATE TABLE texts (
    version INTEGER NOT NULL,
    line INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (version, line)
) WITHOUT ROWID;
CREATE TABLE clips (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, line INTEGER NOT NULL, audio BLOB NOT NULL);
CREATE INDEX clips_by_line ON clips (version, line);

-- Something to be done, by several judges if the rules say so. A timed unit runs from `line` to `last`.
CREATE TABLE units (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    line INTEGER NOT NULL,
    last INTEGER NOT NULL,
    batch INTEGER NOT NULL,  -- shared by all versions of a segment or passage; dealt in rising order
    waiting INTEGER NOT NULL DEFAULT 1,  -- to be dealt to the present judges
    done INTEGER NOT NULL DEFAULT 0,  -- how many judges have answered
    UNIQUE (kind, version, line)
);
CREATE INDEX units_waiting ON units (kind, batch) WHERE waiting = 1;
CREATE INDEX units_dealt ON units (kind, done) WHERE waiting = 0;
-- One judge's part in a unit, and their answer. Ids are in links, so they are never used twice.
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    unit INTEGER NOT NULL,
    judge INTEGER NOT NULL,
    kind TEXT NOT NULL,
    shown INTEGER NOT NULL DEFAULT 0,  -- it may be on the judge's screen, so it stays theirs
    done INTEGER NOT NULL DEFAULT 0,
    saved TEXT,  -- UTC
    adequacy INTEGER,
    fluency INTEGER,
    edited TEXT,
    seconds REAL,  -- of post-editing or correction
    reading_s REAL,
    words INTEGER,  -- of the source for a post-edit, of the output for a timed passage
    dc INTEGER,
    dw INTEGER,
    dsent REAL,
    reference INTEGER NOT NULL DEFAULT 0,
    UNIQUE (unit, judge)
);
CREATE INDEX tasks_by_judge ON tasks (done, judge, kind);
CREATE INDEX tasks_as_references ON tasks (unit) WHERE reference = 1;
-- A unit's figure over its judges is x / y.
CREATE TABLE observations (
    measure TEXT NOT NULL,
    unit INTEGER NOT NULL,
    version INTEGER NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL DEFAULT 1,
    pattern TEXT,  -- its grades, sorted: '112'
    PRIMARY KEY (measure, unit)
) WITHOUT ROWID;
CREATE INDEX observations_ranked ON observations (measure, x / y);
CREATE INDEX observations_ranked_by_version ON observations (measure, version, x / y, pattern);

-- The rest are running totals, so that no page has to go through the corpus.
CREATE TABLE workload (kind TEXT PRIMARY KEY, units INTEGER NOT NULL DEFAULT 0, waiting INTEGER NOT NULL DEFAULT 0);
INSERT INTO workload (kind) VALUES ('grade'), ('edit'), ('time');
CREATE TRIGGER unit_added AFTER INSERT ON units BEGIN
    UPDATE workload SET units = units + 1, waiting = waiting + new.waiting WHERE kind = new.kind;
END;
CREATE TRIGGER unit_dealt AFTER UPDATE OF waiting ON units BEGIN
    UPDATE workload SET waiting = waiting + new.waiting - old.waiting WHERE kind = new.kind;
END;
CREATE TRIGGER unit_removed AFTER DELETE ON units BEGIN
    DELETE FROM tasks WHERE unit = old.id;
    UPDATE workload SET units = units - 1, waiting = waiting - old.waiting WHERE kind = old.kind;
END;

CREATE TABLE progress (
    judge INTEGER NOT NULL,
    kind TEXT NOT NULL,
    dealt INTEGER NOT NULL DEFAULT 0,
    done INTEGER NOT NULL DEFAULT 0,
    adequacy INTEGER NOT NULL DEFAULT 0,
    fluency INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (judge, kind)
);
CREATE TRIGGER judge_added AFTER INSERT ON judges BEGIN
    INSERT INTO progress (judge, kind) SELECT new.id, kind FROM workload;
END;
CREATE TRIGGER task_dealt AFTER INSERT ON tasks BEGIN
    UPDATE progress SET dealt = dealt + 1 WHERE judge = new.judge AND kind = new.kind;
END;
CREATE TRIGGER task_withdrawn AFTER DELETE ON tasks BEGIN
    UPDATE progress SET dealt = dealt - 1 WHERE judge = old.judge AND kind = old.kind;
END;
CREATE TRIGGER task_answered AFTER UPDATE OF done ON tasks BEGIN
    UPDATE units SET done = done + new.done - old.done WHERE id = new.unit;
    UPDATE progress SET
        done = done + new.done - old.done,
        adequacy = adequacy + ifnull(new.adequacy, 0) - ifnull(old.adequacy, 0),
        fluency = fluency + ifnull(new.fluency, 0) - ifnull(old.fluency, 0)
    WHERE judge = new.judge AND kind = new.kind;
END;

CREATE TABLE sums (
    measure TEXT NOT NULL,
    version INTEGER NOT NULL,
    n INTEGER NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, xx REAL NOT NULL, xy REAL NOT NULL, yy REAL NOT NULL,
    PRIMARY KEY (measure, version)
);
CREATE TABLE patterns (
    measure TEXT NOT NULL,
    version INTEGER NOT NULL,
    pattern TEXT NOT NULL,
    n INTEGER NOT NULL,
    PRIMARY KEY (measure, version, pattern)
);
CREATE TRIGGER observed AFTER INSERT ON observations BEGIN
    INSERT INTO sums VALUES (new.measure, new.version, 1, new.x, new.y, new.x * new.x, new.x * new.y, new.y * new.y)
    ON CONFLICT (measure, version) DO UPDATE SET
        n = n + 1, x = x + new.x, y = y + new.y, xx = xx + excluded.xx, xy = xy + excluded.xy, yy = yy + excluded.yy;
    INSERT INTO patterns SELECT new.measure, new.version, new.pattern, 1 WHERE new.pattern IS NOT NULL
    ON CONFLICT (measure, version, pattern) DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER observation_withdrawn AFTER DELETE ON observations BEGIN
    UPDATE sums SET
        n = n - 1, x = x - old.x, y = y - old.y, xx = xx - old.x * old.x, xy = xy - old.x * old.y, yy = yy - old.y * old.y
    WHERE measure = old.measure AND version = old.version;
    UPDATE patterns SET n = n - 1 WHERE measure = old.measure AND version = old.version AND pattern = old.pattern;
END;
