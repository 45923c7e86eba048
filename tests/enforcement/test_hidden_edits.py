"""Telling git to overlook a file does not hide it from the gate."""


def test_an_edit_to_an_assume_unchanged_file_is_checked(toolshed):
    toolshed.write("queue.py", "import json\n")
    toolshed.commit()
    toolshed.git("update-index", "--assume-unchanged", "queue.py")
    toolshed.write("queue.py", "import json\nimport redis\n")
    assert "queue.py:2" in toolshed.run("check", "--base", "HEAD", code=1).out
    assert toolshed.git("ls-files", "-v", "queue.py").startswith("h ")
