"""The cache's tables, and records as their rows."""

import json
import marshal
from typing import Any

from sdd.read.model.passage import Link, Passage, Task
from sdd.read.model.source import READ_FROM_TEXT, Source

Row = tuple[Any, ...]
AMONG = "IN (SELECT value FROM json_each(?))"  # one of a JSON list
# `texts`, `stems`, `postings` and `holders` are the inverted index. A text is a file, or an entry of a log.
TABLES = f"""
    CREATE TABLE files (path TEXT PRIMARY KEY, kind, signature, hash, error, fields) WITHOUT ROWID;
    CREATE TABLE passages (path, line, id, type, part, is_statement, fields);
    CREATE TABLE tasks (path, id, details);
    CREATE TABLE links ({", ".join(Link._fields)});
    CREATE TABLE claims (path, statement, skeleton, way);
    CREATE TABLE texts (id INTEGER PRIMARY KEY, key TEXT UNIQUE, path, size, first, last);
    CREATE TABLE stems (text INTEGER PRIMARY KEY, title, counts);
    CREATE TABLE postings (stem, text, count, size, PRIMARY KEY (stem, text)) WITHOUT ROWID;
    CREATE TABLE holders (stem PRIMARY KEY, texts) WITHOUT ROWID;
    CREATE TABLE memos (name TEXT PRIMARY KEY, key, value)
"""
# They are made after the first rows are in, which is far quicker than keeping them up meanwhile.
INDEXES = """
    CREATE INDEX IF NOT EXISTS passages_by_path ON passages(path);
    CREATE INDEX IF NOT EXISTS statements_by_id ON passages(id) WHERE is_statement;
    CREATE INDEX IF NOT EXISTS statements_by_type ON passages(type) WHERE is_statement;
    CREATE INDEX IF NOT EXISTS parts ON passages(part) WHERE part != '';
    CREATE INDEX IF NOT EXISTS tasks_by_path ON tasks(path);
    CREATE INDEX IF NOT EXISTS links_by_path ON links(path);
    CREATE INDEX IF NOT EXISTS links_by_target ON links(relation, target);
    CREATE INDEX IF NOT EXISTS claims_by_path ON claims(path);
    CREATE INDEX IF NOT EXISTS claims_by_skeleton ON claims(skeleton, way);
    CREATE INDEX IF NOT EXISTS texts_by_path ON texts(path)
"""
_UNREAD = Source("", "")
dump = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def source_fields(source: Source) -> dict[str, Any]:
    """What its text said, by the name of each field that is not at its default."""
    values = {name: getattr(source, name) for name in READ_FROM_TEXT}
    fields = {name: value for name, value in values.items() if value != getattr(_UNREAD, name)}
    if source.entries:
        fields["entries"] = list(map(source_fields, source.entries))
    return fields


def fill_source(source: Source, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        if name != "entries":
            setattr(source, name, value)
    for entry_fields in fields.get("entries", ()):
        entry = Source(source.path, source.kind, source.stage, source.kit, source.feature, source.origin)
        fill_source(entry, entry_fields)
        source.entries.append(entry)


def passage_row(passage: Passage) -> Row:
    """The columns that queries go by, and all its fields in one, since each column costs time to read."""
    fields = marshal.dumps(tuple(passage), 4)
    return passage.path, passage.line, passage.id, passage.type, passage.part, passage.is_statement, fields


def passage_from(row: Row) -> Passage:
    return Passage._make(marshal.loads(row[0]))


def task_row(task: Task) -> Row:
    """Its statement is in `passages`."""
    return task.path, task.statement.id, dump(task[1:])


def task_from(row: Row) -> Task:
    return Task(passage_from(row), *json.loads(row[1]))
