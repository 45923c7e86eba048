"""The short way through the stages."""

from workflow.flow import Flow


def test_next_starts_each_stage_and_stops_for_the_human(project):
    flow = Flow(project)
    flow.write("idea")
    assert "started" not in flow.on("artifact save", "idea", "--next")
    assert "docs/refunds/02-prd.md" not in project.files()
    started = flow.on("approve", "idea", "--yes", "--next")["started"]
    assert (started["artifact"], started["created"]) == ("docs/refunds/02-prd.md", True)
    assert flow.map["artifacts"]["prd"]["pack"]

    flow.finish("prd", "techspec").write("tasks")
    text = project.run("artifact", "save", "--name", "refunds", "--stage", "tasks", "--next", code=0).out
    assert "Saved docs/refunds/04-tasks.md" in text and "## Task T-01" in text
    assert text.endswith("    sdd artifact save --name refunds --stage execution\n")
    flow.write("execution")
    assert "## Task T-02" in flow.on("artifact save", "execution", "--next")["started"]["text"]


def test_a_failed_save_goes_no_further_and_a_failed_start_says_what_was_saved(project):
    flow = Flow(project).finish("idea", "prd", "techspec")
    flow.on("artifact new", "tasks")
    assert "started" not in flow.on("artifact save", "tasks", "--next", code=1)
    flow.finish("tasks").write("execution")
    flow.edit("04-tasks.md", "[ ]", "[x]")
    project.commit()
    error = flow.on("artifact save", "execution", "--next", "--base", "nowhere", code=2)["error"]
    assert "Saved docs/refunds/06-execution.md" in error["message"] and "--stage review" in error["hint"]
    flow.on("artifact save", "execution", "--base", "HEAD", code=2)


def test_a_quick_change_goes_on_to_its_task_without_a_log(project):
    flow = Flow(project, quick=True)
    flow.write("tasks")
    assert "## Task T-01" in flow.on("artifact save", "tasks", "--next")["started"]["text"]
    assert "docs/refunds/06-execution.md" not in project.files()


def test_each_command_ends_with_the_next_step(project):
    Flow(project).finish("idea", "prd")
    step = "    sdd artifact new --name refunds --stage techspec"
    project.write("answers.yaml", "decisions:\n  - {category: Layout, text: Refunds are cards}\n")
    assert project.run("decisions", "capture", "--name", "refunds", "answers.yaml").out.endswith(f"{step}\n")
    assert project.run("check", "--name", "refunds").out.endswith(f"{step}\n")
    assert project.run("trace", "--name", "refunds").err.endswith(f"{step}\n")


def test_only_new_leaves_out_what_was_printed_until_it_changes(project):
    rule = "A refund of an order is never larger than its payment."
    project.write("docs/adr/0001-refunds.md", f"# Refunds\n\nStatus: Accepted\n\n## Decision\n\n{rule}\n")
    Flow(project).finish("idea", "prd")
    build = ("context", "build", "--name", "refunds", "--stage", "techspec")
    assert rule in project.run(*build).out
    short = project.run(*build, "--only-new", code=0).out
    assert rule not in short and "still apply (ADR-0001" in short
    assert rule in project.read(".sdd/intelligence/context-packs/refunds/techspec.md")

    project.write(
        "docs/adr/0001-refunds.md", project.read("docs/adr/0001-refunds.md").replace("larger", "other")
    )
    assert "never other than" in project.run(*build, "--only-new").out
    Flow(project, "Refund orders")
    assert (
        "never other than"
        in project.run("context", "build", "--name", "refund-orders", "--stage", "idea", "--only-new").out
    )


def test_a_feature_s_first_pack_need_not_repeat_the_brief(project):
    rule = "A refund of an order is never larger than its payment."
    project.write("docs/adr/0001-refunds.md", f"# Refunds\n\nStatus: Accepted\n\n## Decision\n\n{rule}\n")
    assert rule in project.run("brief", "Refund an order").out
    start = (
        "artifact",
        "new",
        "--name",
        "Refunds",
        "--stage",
        "idea",
        "--about",
        "Refund an order",
        "--only-new",
    )
    text = project.run(*start, code=0).out
    assert rule not in text and "still apply (ADR-" in text
