import pytest

from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.errors import ArgumentError
from dupcrawl.options.table import Options
from dupcrawl.run.stored_options import restore_to_run


@pytest.mark.parametrize("option", FUNCTION_OPTIONS)
@pytest.mark.parametrize("function", ["os.mkdir", "tests.support.plugins.without_digits"])
def test_a_stored_function_is_refused_until_the_run_names_it(option, function):
    with pytest.raises(ArgumentError, match=f"--{option} {function} "):
        restore_to_run({option: function}, {})
    assert getattr(restore_to_run({option: function}, {option: function}), option) == function


def test_the_built_in_functions_need_no_naming():
    assert restore_to_run({option: getattr(Options, option) for option in FUNCTION_OPTIONS}, {}) == Options()
