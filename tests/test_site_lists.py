"""Which cell of a row names its site."""

import pytest

from sitegraph.importers.site_list import sites_in


@pytest.mark.parametrize(
    "content",
    [
        'Client,Website,Notes\nA,a.example,"Rival:\r\nhttps://rival.example\n\n# ""x"""\nB,b.example,\n',
        '"Rival:\nhttps://rival.example";a.example\nNone;b.example',
        "Client,Address,Notes\nA,a.example,Like https://rival.example\nB,b.example,",
        '# one,"two\na.example # three,"four\nb.example,5"\n',
        'a.example,"never closed\nb.example\n',
        "```\na.example\nb.example\n```",
    ],
)
def test_a_note_names_no_site_and_hides_none(content):
    assert sites_in(content.encode(), lambda _: False) == ["a.example", "b.example"]


def test_a_row_with_only_a_note_is_missed_aloud():
    content = b"Client,Website,Notes\nA,a.example,\nB,,https://rival.example\n"
    assert sites_in(content, lambda _: False) == ["a.example", "B"]
