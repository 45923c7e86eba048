"""Rendering Jinja templates: the project's override if there is one, else the built-in."""

import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2
import rtoml

from sdd.core.errors import SddError
from sdd.core.escaping import markdown_cell, markdown_code, markdown_line, markdown_text
from sdd.core.files import bundled, read_text, write_atomic
from sdd.core.project import Project

OVERRIDES = ".agents/sdd/templates"
BUILTIN = "builtin/"  # `{% extends "builtin/packs/prd.md.j2" %}` reaches past an override
MAX_OUTPUT = 5_000_000
# Only these have documented variables. The others' may change in a release, which must not stop a command.
_STABLE_AREAS = ("artifacts", "packs", "promotion")
# What a mistake in a template can raise. Python refuses deeply nested blocks with a SyntaxError.
_FAULTS = (
    jinja2.TemplateError, ArithmeticError, AssertionError, AttributeError, LookupError, MemoryError,
    RuntimeError, SyntaxError, TypeError, ValueError,
)  # fmt: skip


def read_override(project: Project, path: str) -> str:
    """A template prints its text, so a link may not make one of any other file."""
    real = project.path(path)
    if real != project.root / path and real.suffix != ".j2":
        hint = "Link to a .j2 file, or delete the link to use the built-in template."
        raise SddError("bad_template", f"{path} is a link to a file that is not a template", hint)
    return project.read(path)


class _Loader(jinja2.BaseLoader):
    def __init__(self, project: Project, overridden: bool) -> None:
        self.project, self.overridden = project, overridden

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool] | None]:
        name = "/".join(jinja2.loaders.split_template_path(template.removeprefix(BUILTIN)))
        override = f"{OVERRIDES}/{name}"
        if self.overridden and not template.startswith(BUILTIN) and (self.project.root / override).is_file():
            return read_override(self.project, override), override, None
        if (path := bundled("templates") / name).is_file():
            return read_text(path, name), BUILTIN + name, None
        raise jinja2.TemplateNotFound(template, f"there is no template called {template}")


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiled templates are code, so they stay in the user's private temporary folder, not the project."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            checksum, _, code = self._file(bucket).read_bytes().partition(b"\n")
            if checksum == b"%d" % zlib.crc32(code):  # Python can crash on damaged bytecode
                bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        code = bucket.bytecode_to_string()
        with suppress(OSError):
            write_atomic(self._file(bucket), b"%d\n%s" % (zlib.crc32(code), code), durable=False)

    def _file(self, bucket: jinja2.bccache.Bucket) -> Path:
        return Path(self.directory, self.pattern % bucket.key)


@cache
def _environment(project: Project, overridden: bool) -> jinja2.Environment:
    """A project's own templates run in a sandbox. The built-in ones alone need none."""
    make: Callable[..., jinja2.Environment] = jinja2.Environment
    if overridden:
        from sdd.core.metering import Metered

        make = partial(Metered, BUILTIN)
    environment = make(
        loader=_Loader(project, overridden),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    for escape in (markdown_text, markdown_line, markdown_cell, markdown_code):
        environment.filters[escape.__name__] = escape
    with suppress(OSError, RuntimeError):
        # With no temporary folder to write in, Python falls back on the current one.
        if not Path(tempfile.gettempdir()).resolve().is_relative_to(project.root):
            environment.bytecode_cache = _Compiled(pattern=f"sdd-{type(environment).__name__}-%s.code")
    return environment


@cache
def words_of(area: str, language: str) -> dict[str, Any]:
    """One language's table from `templates/<area>/words.toml`; English fills any gap."""
    path = bundled("templates") / area / "words.toml"
    tables = rtoml.loads(path.read_text("utf-8")) if path.is_file() else {}
    return {**tables.get("en", {}), **tables.get(language, {})}


def words_for(project: Project, area: str) -> dict[str, Any]:
    return words_of(area, project.config["language"])


def render(project: Project, template: str, /, **variables: object) -> str:
    """Render `<area>/<name>`. The template also gets `language`, and its area's words as `t`."""
    language = str(variables.setdefault("language", project.config["language"]))
    area = template.removeprefix(BUILTIN).split("/")[0]
    variables["t"] = words_of(area, language)
    is_overridden = (project.root / OVERRIDES).is_dir()
    try:
        return _rendered(_environment(project, is_overridden), template, variables)
    except _FAULTS as error:
        message = f"{_place(error) or template}: {getattr(error, 'message', None) or error}"
        hint = "Fix the template, or delete the override to use the built-in one."
        lacks_a_name = isinstance(error, jinja2.UndefinedError | jinja2.TemplateNotFound)
        if not is_overridden or not lacks_a_name or area in _STABLE_AREAS:
            raise SddError("bad_template", message, hint) from error
    project.warnings.append(f"{message}, so the built-in template was used. Eject it again, or delete it.")
    return _rendered(_environment(project, False), template, variables)


def _rendered(environment: jinja2.Environment, template: str, variables: dict[str, object]) -> str:
    parts, size = [], 0
    for part in environment.get_template(template).generate(variables):
        parts.append(part)
        size += len(part)
        if size > MAX_OUTPUT:
            raise OverflowError(f"it writes more than {MAX_OUTPUT:,} characters")
    return "".join(parts)


def _place(error: Exception) -> str:
    """The override and line at which rendering failed."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{frame.filename}:{frame.lineno}" for frame in frames if frame.filename.startswith(OVERRIDES)]
    return places[-1] if places else ""
