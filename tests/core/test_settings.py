from pathlib import Path

import numpy as np
import pytest

from isogloss import IsoglossError
from isogloss.core.settings import RunSettings, Settings, setting, warn_of_unused


class Example(Settings):
    min_count: int = setting(5, "", minimum=1)
    rate: float = setting(0.5, "", maximum=1)
    mode: str = setting("fast", "", choices=["fast", "exact"])
    file: str | None = setting(None, "")


def test_values_become_plain_enough_for_json():
    picked = Example.pick({"min_count": np.int32(2), "rate": 1, "mode": None, "file": Path("a")})
    assert repr(picked) == "Example(min_count=2, rate=1.0, mode='fast', file='a')"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_count": 0}, "min_count must be at least 1, not 0"),
        ({"min_count": 2.5}, "min_count must be a whole number"),
        ({"rate": 2}, "rate must be at most 1"),
        ({"rate": float("nan")}, "rate must be a number"),
        ({"mode": "exakt"}, "did you mean 'exact'"),
    ],
)
def test_bad_values_name_their_keyword(options, message):
    with pytest.raises(IsoglossError, match=message):
        Example.pick(options)


def test_an_option_of_another_method_is_a_warning(caplog):
    warn_of_unused({"rate": None, "min_count": 3, "threads": 1}, "this", RunSettings)
    assert caplog.messages == ["this does not use min_count"]
