"""A project's own templates."""

import pytest

from workflow.flow import Flow, check, rules

OWN = ".agents/sdd/templates"


def test_eject_list_and_diff(project):
    flow = Flow(project)
    path = flow.sdd("template", "eject", "idea")["path"]
    assert flow.sdd("template", "diff", "idea")["diffs"] == [{"name": "artifacts/idea.md.j2", "diff": ""}]
    project.write(path, project.read(path) + "Team: payments\n")
    project.write(f"{OWN}/artifacts/ideia.md.j2", "A slip of the keyboard\n")
    assert flow.sdd("template", "eject", "artifacts/idea.md.j2")["created"] is False

    assert "+Team: payments" in project.run("template", "diff", code=0).out
    winners = {row["name"]: row["source"] for row in flow.sdd("template", "list")["templates"]}
    assert [winners[f"artifacts/{name}.md.j2"] for name in ("idea", "prd", "ideia")] == [
        "override",
        "builtin",
        "extra",
    ]
    assert project.read(flow.write("idea")).endswith("Team: payments\n")


@pytest.mark.parametrize("args", [("eject", "../../pyproject.toml"), ("eject", "techspek"), ("diff", "prd")])
def test_an_unknown_template_is_refused(project, args):
    project.run("template", *args, code=2)
    assert project.files() == {}


def test_an_override_extends_by_block_and_decides_what_is_required(project):
    project.write(
        f"{OWN}/artifacts/idea.md.j2",
        """
        {% extends "builtin/artifacts/idea.md.j2" %}
        {% block users %}{% endblock %}
        {% block extra %}

        ## Budget for {{ slug }}

        <!-- fill: Who pays. -->
        {% endblock %}
        """,
    )
    flow = Flow(project)
    flow.texts = {"idea": {key: both for key, both in flow.texts["idea"].items() if key != "users"}}
    flow.write("idea")
    (finding,) = flow.on("artifact save", "idea", code=1)["findings"]
    assert finding["message"] == '"Budget for refunds" is empty'
    flow.edit("01-idea.md", "<!-- fill: Who pays. -->", "Support pays.")
    flow.on("artifact save", "idea")


def test_a_pack_template_can_be_overridden(project):
    flow = Flow(project)
    path = flow.sdd("template", "eject", "packs/plan")["path"]
    assert path == f"{OWN}/packs/techspec.md.j2"
    project.write(path, 'Ask legal first.\n{% include "builtin/packs/techspec.md.j2" %}\n')
    assert flow.on("artifact new", "techspec")["pack_text"].startswith("Ask legal first.\n# Context Pack")


@pytest.mark.parametrize(
    "line", ["{% if %}", "{{ nmae }}", "{{ name.__class__.__mro__ }}", '{% include "../../../README.md" %}']
)
def test_a_broken_override_gives_its_file_and_line(project, line):
    flow = Flow(project)
    flow.write("idea")
    project.write("README.md", "Not a template\n")
    for stage in ("idea", "prd"):
        project.write(f"{OWN}/artifacts/{stage}.md.j2", f"# Title\n\n{line}\n")
    before = project.files()
    assert f"{OWN}/artifacts/prd.md.j2:3" in flow.on("artifact new", "prd", code=2)["error"]["message"]
    assert project.files() == before
    assert rules(flow.on("artifact save", "idea", code=1)) == {"template-broken"}
    assert "template-broken" in rules(check(project))


def test_list_shows_a_syntax_error(project):
    project.write(f"{OWN}/packs/prd.md.j2", "Fine\n{% endif %}\n")
    assert f"{OWN}/packs/prd.md.j2:2" in project.run("template", "list", code=1).out


def test_an_override_that_links_out_of_the_project_is_not_read(project, tmp_path):
    (tmp_path / "outside.j2").write_text("Outside\n")
    link = project.write(f"{OWN}/artifacts/idea.md.j2", "")
    link.unlink()
    link.symlink_to(tmp_path / "outside.j2")
    assert Flow(project).on("artifact new", "idea", code=2)["error"]["code"] == "outside_project"


def test_a_new_required_section_spares_what_is_done_until_it_changes(project):
    flow = Flow(project).finish("idea")
    extra = "{% block extra %}\n## Privacy\n\n<!-- fill: The data kept. -->\n{% endblock %}\n"
    project.write(f"{OWN}/artifacts/idea.md.j2", '{% extends "builtin/artifacts/idea.md.j2" %}\n' + extra)
    assert rules(check(project)) == set()
    flow.edit("01-idea.md", "one minute", "two minutes")
    assert "section-missing" in rules(flow.on("artifact save", "idea", code=1))


def test_an_override_of_a_message_that_an_upgrade_outdated_stops_nothing(toolshed):
    plain = toolshed.run("intelligence", "status", code=0).out
    toolshed.write(f"{OWN}/intelligence/status.md.j2", "{{ t.not_learned }}\n")
    result = toolshed.run("intelligence", "status", code=0)
    assert result.out == plain
    assert f"{OWN}/intelligence/status.md.j2:1" in result.err and "built-in template was used" in result.err
