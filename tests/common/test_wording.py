import pytest

from evoarena.common.wording import quoted_for_windows


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\runs\a-1", r"C:\runs\a-1"),
        ("my maps", '"my maps"'),
        ("R&D", '"R&D"'),
        ("fitness=frags/(1+deaths)", '"fitness=frags/(1+deaths)"'),
    ],
)
def test_a_word_is_quoted_if_a_windows_shell_would_take_it_apart(word, quoted):
    assert quoted_for_windows(word) == quoted
