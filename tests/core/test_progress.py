import gc

import pytest

import isogloss
from isogloss.core.progress import progress_bars
from tests.toy import toy_pairs


def test_true_draws_a_bar(capsys):
    isogloss.train(toy_pairs(50), langs="en,de", method="shuffle", dim=4, progress=True)
    printed = capsys.readouterr()
    assert not printed.out
    assert any("Training" in line and "100%" in line for line in printed.err.splitlines())


def test_another_value_is_named():
    with pytest.raises(isogloss.IsoglossError, match="True or a function, not 'bar'"):
        isogloss.train(toy_pairs(50), langs="en,de", progress="bar")


@pytest.mark.slow
def test_a_line_is_shown_while_a_kernel_is_compiled_and_no_longer(capsys, monkeypatch):
    import numba

    import isogloss.core.jit  # noqa: F401

    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress_bars():
        assert "Compiling" not in capsys.readouterr().err
        numba.njit(lambda: 1)()
        assert "Compiling" in capsys.readouterr().err
    assert "Compiling" not in capsys.readouterr().err
    assert gc.isenabled()
