import pytest

import isogloss
from tests.toy import toy_pairs


def test_true_draws_a_bar(capsys):
    isogloss.train(toy_pairs(50), langs="en,de", method="shuffle", dim=4, progress=True)
    printed = capsys.readouterr()
    assert not printed.out
    assert any("Training" in line and "100%" in line for line in printed.err.splitlines())


def test_another_value_is_named():
    with pytest.raises(isogloss.IsoglossError, match="True or a function, not 'bar'"):
        isogloss.train(toy_pairs(50), langs="en,de", progress="bar")
