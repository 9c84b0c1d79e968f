"""Damaged XML sitemaps and config files, of the kinds that fuzzing turns up."""

from pathlib import Path

import pytest

from sitegraph.api.config import open_config
from sitegraph.errors import OptionError
from sitegraph.parse import xml_sitemap


@pytest.mark.parametrize("entry", ["<url><loc>/&#xD800;</loc></url>", "<sitemap>/&#55296;</sitemap>"])
def test_half_a_character_costs_only_its_entry(entry):
    assert xml_sitemap.read(f"<urlset>{entry}<url><loc>/a</loc></url></urlset>".encode()) == (["/a"], [])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('urls = "~no-such-user/a"', "does not exist"),
        (f'urls = "{"a" * 300}"', "does not exist"),
        ('prefer = "re:a{9999999999}"', "bad regular expression"),
        ("tool = 1", "tool must be a table"),
        ("[tool]\nsitegraph = 1", "sitegraph must be a table"),
        ("depth = " + "9" * 5000, "not valid TOML"),
        ("depth = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_config_of_the_wrong_shape(content, words):
    Path("odd.toml").write_text(content)
    with pytest.raises(OptionError, match=words):
        open_config("odd.toml").settings()
