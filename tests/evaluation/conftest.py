import numpy as np
import pytest

SIZE = 1500


@pytest.fixture(scope="session")
def noisy_space(space_of):
    """`d7` translates `e7`, and lies near it but often not nearest."""
    random = np.random.default_rng(0)
    english = random.normal(size=(SIZE, 24))
    german = english + random.normal(size=english.shape)
    return space_of(
        en={f"e{row}": vector for row, vector in enumerate(english)},
        de={f"d{row}": vector for row, vector in enumerate(german)},
    )
