"""The page in a real browser, on a phone and on a desktop, by keyboard alone."""

import pytest
from playwright.sync_api import expect

from tests.server.memory import MARKUP


@pytest.fixture
def page(visit, url):
    return visit(url)


def results(page, selector):
    return page.locator(f"section:visible .results {selector}")


def status(page):
    return page.get_by_role("status")


def submit(page, tab, *texts):
    page.get_by_role("link", name=tab).press("Enter")
    expect(page.get_by_role("button", name=tab)).to_be_visible()
    for text in texts:
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")


def test_a_term_shows_its_entry_its_translations_and_its_concordance(page):
    page.keyboard.type("slide\n")
    expect(status(page)).to_contain_text("English → German")
    expect(results(page, "li").first).to_contain_text("Dia")
    expect(results(page, "li").first).to_contain_text(MARKUP)
    expect(results(page, "h3 bdi").first).to_have_text("Folie")
    page.get_by_role("searchbox").fill("Lampe")
    page.keyboard.press("Enter")
    expect(results(page, "mark")).to_have_text(["Lampe", "lamp"])
    assert "Lampe" not in page.url


def test_a_pasted_text_shows_its_terms_and_matches(page):
    submit(
        page, "Suggest", f"😀 Delete the slides before the trend line.\nOpen the {MARKUP} table."
    )
    expect(status(page)).to_contain_text("2 sentences")
    first = results(page, "article").first
    expect(first.locator("> p mark")).to_contain_text(["slides", "trend line"])
    expect(first.locator("li")).to_contain_text(["slides → Dia", "trend line → Trendlinie"])
    expect(first.locator(".row").first).to_contain_text("% match")
    expect(page.locator("img")).to_have_count(0)


def test_a_translation_shows_its_faults(page):
    submit(page, "Check", f"Open the slide {MARKUP}.", f"Öffne die Folie {MARKUP}.")
    expect(results(page, "h3")).to_contain_text(["forbidden"])
    expect(results(page, "mark")).to_contain_text(["Folie"])
    expect(page.locator("img")).to_have_count(0)


def test_a_text_that_is_too_long_is_refused_and_kept(page):
    submit(page, "Suggest", text := "line " * 2001)
    expect(status(page)).to_have_text("Give at most 10,000 characters at a time.")
    expect(page.get_by_label("Text to translate")).to_have_value(text)


def test_the_token_is_the_password_and_an_unknown_term_is_said_to_be(browser, url_with_token):
    page = browser.new_page()
    page.goto(url_with_token)
    page.keyboard.type("zebra\n")
    expect(status(page)).to_have_text("This term is not in the past translations.")
