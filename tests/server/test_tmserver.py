"""Weblate's own client, and the requests that Virtaal makes."""

import functools
import re
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock
from urllib.parse import quote

import pytest
import requests
from fastapi.testclient import TestClient

import isogloss
from benchmarks.harness import ROOT
from isogloss.server.operations import Operations
from isogloss.server.web import web_app
from tests.installed import need
from tests.server.memory import AWKWARD

WEBLATE = ROOT / "build/weblate"
"""Where .ci/run unpacks Weblate, without its dependencies."""
REST_OF_THE_SITE = """
    django.core.cache django.core.exceptions django.utils.functional django.utils.translation
    weblate.checks.utils weblate.lang.models weblate.logger weblate.machinery.forms
    weblate.machinery.types weblate.utils.errors weblate.utils.hash weblate.utils.similarity
    weblate.utils.celery weblate.utils.site weblate.utils.version
"""


@pytest.fixture
def weblate(monkeypatch):
    """Makes Weblate's tmserver client for an address. The site around it is a mock."""
    need("Weblate", WEBLATE.exists())
    site = MagicMock(cached_property=functools.cached_property, USER_AGENT="Weblate")
    site.cache.get.return_value, site.get_site_url.return_value = None, "https://weblate.invalid"
    for name in REST_OF_THE_SITE.split():
        monkeypatch.setitem(sys.modules, name, site)
    monkeypatch.syspath_prepend(WEBLATE)
    from weblate.machinery.tmserver import TMServerTranslation

    return lambda url: TMServerTranslation({"url": url})


def test_weblate_accepts_the_server_and_gets_matches(weblate, url_with_token):
    service = weblate(f"{url_with_token}/tmserver/")
    service.validate_settings()
    langs = service.get_languages(SimpleNamespace(code="en_GB"), SimpleNamespace(code="de_DE"))
    exact, *_ = service.download_translations(*langs, AWKWARD[0], None, None)
    assert (exact["source"], exact["text"], exact["quality"]) == (*AWKWARD, 100)
    changed = AWKWARD[0].replace("slide ", "line\r\n")
    near, *_ = service.download_translations(*langs, changed, None, None)
    assert near["text"] == AWKWARD[1] and 75 <= near["quality"] < 100


def test_weblate_can_put_its_placeholders_back(weblate, url):
    service = weblate(f"{url}/tmserver")
    service.get_highlights = lambda text, unit: (
        (*found.span(), found[0], None) for found in re.finditer("%[ds]", text)
    )
    text, placeholders = service.cleanup_text("Copy %d of %s to %s", None)
    found = list(service.download_translations("en", "de", text, None, None))
    service.uncleanup_results(placeholders, found)
    assert (found[0]["text"], found[0]["quality"]) == ("Kopiere von %s %d nach %s", 100)


@pytest.mark.parametrize("langs", ["en_US/de_DE", "en-GB/de_DE@euro", "EN/deu"])
def test_virtaal_sends_the_codes_of_its_locale(client, langs):
    best, *_ = client.get(f"/tmserver/{langs}/unit/{quote(AWKWARD[0], safe='')}").json()
    assert best == {"source": AWKWARD[0], "target": AWKWARD[1], "context": "", "quality": 100}


@pytest.mark.parametrize("langs", ["en/fr", "de/de_AT", "@/_"])
def test_other_languages_have_no_matches(client, langs):
    assert client.get(f"/tmserver/{langs}/unit/{quote(AWKWARD[0], safe='')}").json() == []


def test_matches_do_not_wait_for_a_long_request(url, monkeypatch):
    def check_slowly(*_, **__):
        raise isogloss.IsoglossError(requests.get(f"{url}/tmserver/en/de/unit/a", timeout=20).text)

    monkeypatch.setattr(isogloss, "check", check_slowly)
    response = requests.post(f"{url}/api/check", json={"source": "a", "translation": "b"})
    assert response.json() == {"detail": "[]"}


def test_nothing_can_be_added(client):
    for method in ("PUT", "POST", "DELETE"):
        assert client.request(method, "/tmserver/en/de/unit/line").status_code == 405


def test_weblates_codes_reach_the_right_variant(space_of):
    words = {lang: ["word"] for lang in ("en", "zh-TW", "zh-CN", "pt-BR")}
    operations = Operations(space_of(**words), {})
    for langs in operations.suggesters:
        match = SimpleNamespace(source=langs[0], target=langs[1], percent=100)
        operations.suggesters[langs] = MagicMock(**{"matches.return_value": [match]})
    client = TestClient(web_app(operations), "http://localhost")
    offered = client.get("/tmserver/languages/").json()["targetLanguages"]
    for code, lang in {"zh_hant": "zh-TW", "zh_hans": "zh-CN", "pt_br": "pt-BR"}.items():
        assert code in offered
        assert client.get(f"/tmserver/en/{code}/unit/word").json()[0]["target"] == lang
