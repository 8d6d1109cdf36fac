"""The particles and verb endings that Korean writes onto a word."""

from isogloss.text.word_sets import word_set

_CASE_PARTICLES = word_set(
    "이 가 을 를 의 에 에서 에게 께 한테 로 으로 로서 으로서 로써 으로써 로부터 으로부터 와 과 "
    "랑 이랑 나 이나 부터 까지 보다 처럼 마다 만 뿐"
)
_FOCUS_PARTICLES = word_set("은 는 도 만 의 을 이")
_COPULAS = word_set(
    "입니다 입니까 이다 이며 이고 이면 인 일 임 이라는 라는 이어야 여야 예요 이에요"
)
_LIGHT_VERBS = word_set(
    "하다 하기 하고 하는 하면 하며 하여 하지 하려면 하도록 하거나 하세요 하십시오 하시겠습니까 한 "
    "한다 할 함 합니다 해 해야 해서 했습니다 되다 되는 되면 되어 되지 되었습니다 된 될 됨 됩니다"
)
"""Forms of 하다 and 되다, which make a verb of a noun."""
_PARTICLES = _CASE_PARTICLES | _FOCUS_PARTICLES | _COPULAS
_PARTICLES |= {case + focus for case in _CASE_PARTICLES for focus in _FOCUS_PARTICLES}
ENDINGS = _PARTICLES | {"들", *("들" + particle for particle in _PARTICLES)} | _LIGHT_VERBS


def forms_of(word: str) -> list[str]:
    """List a word with each ending that it may take. Many of these do not exist."""
    stem = stem_of(word)
    return [stem, *(stem + ending for ending in ENDINGS)]


def stem_of(word: str) -> str:
    """Remove the ending of a verb in its dictionary form. Any other word stays as it is."""
    if len(word) > 2:
        return word.removesuffix("하다").removesuffix("되다").removesuffix("다")
    return word
