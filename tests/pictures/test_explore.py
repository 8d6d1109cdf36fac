import pytest

import isogloss
from tests.toy import HOSTILE


@pytest.fixture(scope="module")
def file(cli, toy_model):
    cli("explore", toy_model, "-o", path := toy_model.with_name("page.html"))
    return path


@pytest.fixture
def page(visit, file):
    page = visit(file)
    page.wait_for_selector("#query:focus")
    return page


def test_a_typed_word_shows_the_models_translations_example_and_neighbours(page, toy_model):
    page.keyboard.type("E12")
    space, lists = isogloss.load(toy_model), page.locator("#word ul")
    for shown, target in ((lists.first, "zh"), (lists.last, "en")):
        expected = space.translate("e12", source="en", target=target, k=6)
        assert shown.locator("bdi").all_inner_texts() == [own.word for own in expected]
    assert "e12" in page.locator("blockquote p").first.inner_text().split()


def test_the_keyboard_reaches_a_translation_and_moves_the_map(page):
    page.keyboard.type("e12")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("h2 bdi").inner_text() == "d12"
    before = page.locator("#map").screenshot()
    page.locator("#map").press("ArrowLeft")
    page.locator("#map").blur()
    assert page.locator("#map").screenshot() != before


@pytest.mark.parametrize(
    ("typed", "shown"), [("电脑", "電腦"), ("電腦", "電腦"), ("<scr", HOSTILE)]
)
def test_either_script_is_found_and_markup_stays_text(page, typed, shown):
    page.fill("#query", typed)
    page.keyboard.press("Enter")
    assert page.locator("h2 bdi").inner_text() == shown
    assert page.locator("main script").count() == 0


def test_an_unknown_word_is_named_and_the_map_picks_words(page):
    page.fill("#query", "<b>zebra")
    assert "No word begins with “<b>zebra”" in page.locator("#status").inner_text()
    page.click("#map")
    assert page.locator("h2").count() == 1
