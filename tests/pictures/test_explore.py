import pytest
from playwright.sync_api import expect

import isogloss
from isogloss.api.demo import demo_pairs
from isogloss.pictures.explore.answers import locate_term
from isogloss.text.pipeline import TextPipeline
from tests.toy import HOSTILE, toy_text

pytestmark = pytest.mark.slow

EXTRA = [
    ("e1 ice cream e2", "d1 冰淇淋 d2"),
    ("e3 ice cream 😀 river", "d3 冰淇淋 😀 河"),
    ("e4 thank you", "d4 謝謝"),
    ("e5 you phone phone", "d5 你 電話 電話"),
]
# Gives the middle of each label that the next frame draws, from the corner of the map.
LABELS = """async () => {
  const canvas = document.getElementById("map"), pen = canvas.getContext("2d"), labels = [];
  pen.fillText = function (text, x, y) {
    labels.push([text, x + this.measureText(text).width / 2, y]);
    CanvasRenderingContext2D.prototype.fillText.call(this, text, x, y);
  };
  canvas.dispatchEvent(new Event("blur"));
  await new Promise(requestAnimationFrame);
  delete pen.fillText;
  return labels;
}"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pairs = [(f"e{n % 60} {a}", f"d{n % 60} {b}") for n in range(30) for a, b in EXTRA]
    path = tmp_path_factory.mktemp("explore") / "model"
    options = {"langs": "en,zh", "pretokenized": True, "dim": 24, "threads": 1}
    isogloss.train(toy_text() + pairs, output=path, **options)
    return path


@pytest.fixture(scope="module")
def file(cli, model):
    cli("explore", model, "-o", path := model.with_name("page.html"))
    return path


@pytest.fixture
def page(visit, file):
    page = visit(file)
    page.wait_for_selector("#query:focus")
    return page


def shows(page, term):
    expect(page.locator("h2 bdi")).to_have_text(term)


def test_a_typed_word_shows_the_models_translations_a_marked_example_and_neighbours(page, model):
    page.keyboard.type("E12")
    for shown, target in (("#word ol", "zh"), ("#word ul", "en")):
        expected = isogloss.load(model).translate("e12", source="en", target=target, k=6)
        words = [answer.word for answer in expected if answer.score > 0.005]
        assert page.locator(f"{shown} bdi").all_inner_texts() == words
    assert "0.00" not in page.locator("#word").inner_text()
    assert page.locator("blockquote").first.locator("mark").all_inner_texts() == ["e12", "d12"]


def test_the_address_holds_the_word_through_back_and_reload(page):
    page.keyboard.type("river")
    page.locator("#word ol a").first.click()
    shows(page, "河")
    assert page.url.endswith("#zh=%E6%B2%B3")
    page.reload()
    shows(page, "河")
    page.go_back()
    shows(page, "river")
    assert page.locator("mark").all_inner_texts()[:2] == ["river", "河"]
    page.go_back()
    expect(page.locator("#status")).to_contain_text("Type one")
    expect(page.locator("#query")).to_have_value("")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("电脑", "電腦"),
        ("电恼", "電腦"),
        ("<scr", HOSTILE),
        ("“River,” ", "river"),
        ("rivre", "river"),
    ],
)
def test_other_spellings_are_found_and_markup_stays_text(page, typed, shown):
    page.fill("#query", typed)
    page.keyboard.press("Enter")
    shows(page, shown)
    assert page.locator("main script").count() == 0


def test_an_unknown_text_clears_the_last_word_and_offers_others(page):
    page.fill("#query", "e12")
    page.fill("#query", "<b>the river")
    assert page.locator("#status").inner_text() == "“<b>the river” is not among the terms."
    assert page.locator("#word").inner_text() == ""
    page.get_by_role("link", name="river").click()
    shows(page, "river")
    assert page.locator("#status").inner_text() == ""


def test_a_phrase_has_a_page_of_its_own(page):
    page.fill("#query", "冰淇淋")
    page.get_by_role("link", name="ice cream").click()
    shows(page, "ice cream")
    assert page.locator("#word ol bdi").first.inner_text() == "冰淇淋"
    assert page.locator("mark").first.inner_text() == "ice cream"
    assert page.locator("#word ul bdi").all_inner_texts() == ["ice", "cream"]


def test_a_common_phrase_with_a_stop_word_is_translated_as_by_the_model(page, model):
    page.fill("#query", "Thank you")
    shows(page, "thank you")
    (expected, *_) = isogloss.load(model).translate("thank you")
    assert page.locator("#word ol a").first.inner_text().split() == [
        "謝謝",
        f"{expected.score:.2f}",
    ]
    assert page.locator("mark").all_inner_texts()[:2] == ["thank you", "謝謝"]


@pytest.mark.parametrize("clearing", [["ControlOrMeta+a"], ["Backspace"] * 5])
def test_back_leads_to_the_word_that_was_typed_before(page, clearing):
    # On the way to each, `e1` or `e2` is shown too.
    for word in ("e12", "e25", "river"):
        for key in clearing:
            page.keyboard.press(key)
        page.keyboard.type(word)
    for word in ("e25", "e12"):
        page.go_back()
        shows(page, word)
    page.go_back()
    expect(page.locator("#status")).to_contain_text("Type one")


def labels_on_screen(page):
    # Sooner, a click near the last one would count as its second half.
    page.wait_for_timeout(600)
    page.locator("#map").scroll_into_view_if_needed()
    box = page.locator("#map").bounding_box()
    return [(text, box["x"] + x, box["y"] + y) for text, x, y in page.evaluate(LABELS)]


def test_a_tapped_label_opens_its_word_in_view_though_the_finger_slips(page):
    touch = page.context.new_cdp_session(page)
    for number, shown in enumerate(("", "", "river")):
        page.fill("#query", shown)
        text, x, y = labels_on_screen(page)[-1 - number]
        for kind, points in ("touchStart", [x]), ("touchMove", [x + 8]), ("touchEnd", []):
            fingers = [{"x": point, "y": y} for point in points]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        shows(page, text)
        expect(page.locator("h2")).to_be_in_viewport(ratio=1)


def test_a_double_click_on_a_label_opens_its_word(page):
    for number in range(1, 4):
        text, x, y = labels_on_screen(page)[-number]
        page.mouse.dblclick(x, y)
        shows(page, text)
        page.go_back()
        expect(page.locator("#status")).to_contain_text("Type one")


def test_the_keyboard_alone_follows_a_link_and_picks_from_the_map(page):
    page.keyboard.type("e12")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    shows(page, "d12")
    while not page.locator("#map:focus").count():
        page.keyboard.press("Tab")
    for key in ("-", "-", *["ArrowLeft"] * 3, *["ArrowUp"] * 3):
        page.keyboard.press(key, delay=20)
    page.evaluate("new Promise(requestAnimationFrame)")
    aimed = page.locator("#aim").inner_text().removeprefix("Enter opens ").partition(". The")[0]
    page.keyboard.press("Enter")
    shows(page, aimed)
    assert aimed != "d12"
    page.keyboard.type("/e7")
    shows(page, "e7")


@pytest.fixture
def centre(page):
    """Of the map, where the word e12 then lies."""
    page.fill("#query", "e12")
    page.locator("#map").scroll_into_view_if_needed()
    box = page.locator("#map").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def picture(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.evaluate("document.getElementById('map').toDataURL()")


def test_a_word_stays_under_the_mouse_that_drags_and_zooms(page, centre):
    (x, y), seen = centre, [picture(page)]
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 15, y + 10, steps=3)
    page.mouse.up()
    seen.append(picture(page))
    page.mouse.wheel(0, -500)
    page.wait_for_timeout(100)
    assert len({*seen, picture(page)}) == 3
    page.mouse.click(x - 15, y + 10)
    assert picture(page) not in seen
    shows(page, "e12")


def test_two_fingers_zoom_and_one_picks(page, centre):
    before, (x, y) = picture(page), centre
    touch = page.context.new_cdp_session(page)
    for kind, gap in (("touchStart", 40), ("touchMove", 80), ("touchEnd", 0)):
        fingers = [{"x": x, "y": y, "id": 0}, {"x": x + gap, "y": y, "id": 1}] * bool(gap)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        # Fingers that lift while they move start a fling, and the next tap would only stop that.
        page.wait_for_timeout(200)
    assert picture(page) != before
    shows(page, "e12")
    page.get_by_label("Show the whole map").click()
    text, x, y = next(label for label in labels_on_screen(page) if label[0] != "e12")
    page.touchscreen.tap(x, y)
    shows(page, text)


@pytest.mark.parametrize(
    ("lang", "term", "sentence", "marked"),
    [
        ("en", "cat", "A category of Cat.", "Cat"),
        ("en", "ice cream", "Caf&eacute; ice-cream", "ice-cream"),
        ("zh", "电脑", "我的電腦壞了", "電腦"),
        ("en", "dog", "No such word", ""),
    ],
)
def test_a_term_is_marked_as_a_whole_word_in_any_spelling(lang, term, sentence, marked):
    assert sentence[slice(*locate_term(term, sentence, TextPipeline.for_language(lang)))] == marked


def test_the_demos_sentences_are_fit_to_show():
    text = " ".join(map(" ".join, pairs := demo_pairs())).lower()
    assert len(pairs) > 56_000
    assert not any(word in text for word in ("fuck", "shit", " sex", "penis", "他妈的", "做爱"))
