import pytest

import isogloss
from benchmarks import search_weights
from isogloss.core.weights import load_weights
from isogloss.search.scoring import WEIGHTS_FILE


@pytest.mark.slow
def test_the_script_fits_the_weights_that_ship(demo_model):
    space, (english, chinese) = isogloss.load(demo_model[0]), zip(*demo_model[1], strict=True)
    sample = list(search_weights.shortlists(space, "zh", english[:100], range(100), chinese))
    fitted, shipped = search_weights.fit(sample), load_weights(WEIGHTS_FILE)["passage"]
    assert fitted.keys() == shipped.keys()
    assert sum(fitted.values()) == pytest.approx(1, abs=0.03)

    index = isogloss.Index.build(space, dict(enumerate(chinese)), lang="zh")
    rankings = index.search_topics(dict(enumerate(english[:100])), source="en")
    expected = sum(
        1 / place
        for topic, hits in rankings.items()
        for place, hit in enumerate(hits, 1)
        if hit.id == topic
    )
    new, old = (search_weights.mean_reciprocal_rank(sample, each) for each in (fitted, shipped))
    assert old == pytest.approx(expected / 100)
    assert new > old - 0.02
