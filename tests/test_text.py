import pytest

from dicebook.text import safe_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Con", "_Con"),
        ("con.lee Con Lee", "_con.lee Con Lee"),
        ("COM1", "_COM1"),
        ("Con Lee", "Con Lee"),
        ("Connie", "Connie"),
        ("..", "_"),
        ("a/b", "a_b"),
    ],
)
def test_a_file_name_is_one_that_windows_takes(text, name):
    assert safe_name(text) == name
