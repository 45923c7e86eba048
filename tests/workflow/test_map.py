"""The traceability map, as people edit it and as Windows saves it."""

import pytest

from workflow.flow import Flow, check, rules

SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "four spaces": lambda text: text.replace("  ", "    ").encode(),
    "document marker": lambda text: f"---\n{text}".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "capitals": lambda text: text.replace("state: approved", "state: Approved").encode(),
    "backslashes": lambda text: text.replace("file: ", "file: docs\\cobranca\\").encode(),
}
BROKEN = {
    "tabs": (lambda text: text.replace("  ", "\t"), "traceability-map.yaml:3"),
    "merge": (lambda text: text.replace("  idea:", "<<<<<<< HEAD\n  idea:"), "traceability-map.yaml"),
    "list": (lambda text: text.partition("artifacts:")[0] + "artifacts:\n- idea\n", "artifacts must"),
    "scalar": (lambda text: text.replace("  prd:", "  prd: approved\n  other:"), "artifacts.prd must"),
    "prose": (lambda text: "To be written\n", "traceability-map.yaml"),
    "empty": (lambda text: "", "is empty"),
    "newer": (lambda text: text.replace("version: 1", "version: 2"), "version 2"),
}


@pytest.mark.parametrize("form", SAVED)
def test_any_way_of_saving_reads_alike_and_is_kept(project, form):
    flow = Flow(project, "Cobrança").finish("idea")
    clean = flow.next()
    text = project.read(flow.map_path)
    project.write(flow.map_path, SAVED[form](text))
    assert flow.next() == clean
    assert flow.finish("prd").next()["stage"] == "techspec"
    assert project.files()[flow.map_path].startswith(SAVED[form](text.partition("  prd:")[0]))


@pytest.mark.parametrize("form", BROKEN)
def test_a_broken_map_is_named_and_left_alone(project, form):
    flow = Flow(project).finish("idea")
    damage, cause = BROKEN[form]
    project.write(flow.map_path, damage(project.read(flow.map_path)).encode())
    before = project.files()
    for verb in ("artifact new", "artifact save", "approve"):
        assert cause in flow.on(verb, "idea", code=2)["error"]["message"]
    assert rules(check(project)) == {"map-invalid"}
    assert flow.next()["action"] == "repair"
    assert project.files() == before


def test_comments_and_unknown_keys_survive(project):
    flow = Flow(project)
    flow.edit(
        "traceability-map.yaml", "artifacts:\n", "tracker: PAY-7  # the epic\nphase: 05.10\nartifacts:\n"
    )
    flow.edit("traceability-map.yaml", "  prd:\n", "    owner: payments\n  # ask legal first\n  prd:\n")
    before = project.read(flow.map_path).split("\n")
    flow.finish("idea", "prd")
    after = project.read(flow.map_path).split("\n")
    assert [line for line in before if line not in after] == []
