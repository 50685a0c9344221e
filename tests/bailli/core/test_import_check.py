"""A user's module with the name of one of our packages."""

import pytest

from tests.support import python


@pytest.mark.parametrize(("file", "culprit"), [("dsl.py",) * 2, ("interpreter.py",) * 2, ("dsl/__init__.py", "dsl")])
def test_the_message_names_the_module_that_hides_ours(write, tmp_path, file, culprit):
    write(file, "print('theirs ran')")
    done = python(write("study.py", "import bailli"))
    cause = f"{tmp_path.resolve() / culprit} hides bailli's own package `{culprit.removesuffix('.py')}`"
    assert (done.stdout, done.stderr.splitlines()[-1]) == ("", f"ImportError: {cause}: give it another name")


def test_a_folder_of_that_name_without_code_hides_nothing(write):
    write("dsl/notes.txt", "")
    assert python(write("study.py", "import bailli; print(bailli.load('pig').name)")).stdout == "pig\n"
