"""Roughly how a word sounds, so that a name is found again in another script."""

import functools
import re

from anyascii import anyascii

RARE_SHARE = 2e-5
"""A rarer word may be a name, which a translation only spells anew."""

_SPELLINGS = {
    r"[^a-z0-9]|gh(?=t)|(?<=t)h|c(?=k)": "",
    r"ph": "f",
    r"t?s?ch(?![rl])|[szk]h|d?zh?|t[sz]|[cg](?=[eiy])|d?j|[xq](?=i)": "s",
    r"x": "ks",
    r"ng": "n",
    r"(?<=([a-z]))\1": "",
}
_RULES = [(re.compile(pattern), sound) for pattern, sound in _SPELLINGS.items()]
_CLASSES = str.maketrans("bdgcqrmvw", "ptkkklnff", "aeiouyh")


@functools.lru_cache(1 << 18)
def sound_of(key: str) -> str:
    """Reduce a word to classes of consonants, so that Trump and 特朗普 are both `tlnp`."""
    text = anyascii(key[:40]).lower()
    for pattern, sound in _RULES:
        text = pattern.sub(sound, text)
    return text.translate(_CLASSES)
