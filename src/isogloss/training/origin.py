"""A model's record of how it was made, by which `--resume` recognises its run."""

import hashlib
import json
from pathlib import Path
from typing import Any

from isogloss.core.messages import log, option
from isogloss.core.settings import Settings
from isogloss.formats.files import InputFile
from isogloss.formats.paths import split_label
from isogloss.methods.inputs import SeededInput
from isogloss.space.space import Space, load
from isogloss.store.checkpoint import require_same
from isogloss.store.folders import CHECKPOINT_FOLDER, MANIFEST
from isogloss.store.guard import unguarded
from isogloss.text.pipeline import Tokenizers
from isogloss.training.encoding import EncodedCorpus
from isogloss.training.inputs import OpenCorpus

Origin = dict[str, Any]

_DIGEST_LENGTH = 8


def describe_origin(
    method: str, settings: Settings, memory: object, corpus: OpenCorpus, encoded: EncodedCorpus
) -> Origin:
    """Return the method, its resolved settings, and the digests of all that it learns from."""
    resolved = settings.as_dict() | corpus.reading.as_dict() | {"memory": memory}
    if resolved.get("links"):
        resolved["aligner"] = None
    if corpus.vectors:
        resolved = {name: resolved[name] for name in ("dictionary", "fit")}
    origin = {"method": method, "settings": resolved, "corpus": encoded.facts}
    digests = {}
    for name in ("links", "dictionary"):
        if isinstance(path := getattr(settings, name, None), str):
            # A pipe has no digest.
            digests[name] = (InputFile(split_label(path)[1]).digest or "")[:_DIGEST_LENGTH]
    # Other methods add a dictionary's pairs to the corpus, so its fingerprint covers them.
    if isinstance(encoded.data, SeededInput) and "dictionary" not in digests:
        pairs = json.dumps(encoded.data.dictionary.pairs).encode()
        digests["dictionary"] = hashlib.sha256(pairs).hexdigest()[:_DIGEST_LENGTH]
    return origin | {"digests": digests} if digests else origin


def plan_of(origin: Origin) -> dict[str, Any]:
    """Return all that a resumed run must share with its beginning. Files count by content."""
    facts, settings = origin.get("corpus", {}), dict(origin.get("settings", {}))
    for name, digest in origin.get("digests", {}).items():
        settings[name] = f"a file with the digest {digest}" if digest else "a pipe"
    size = f"{facts['tokens']:,} tokens" if "tokens" in facts else "vectors"
    return {
        option("method"): origin.get("method"),
        "the corpus": f"{size} with the fingerprint {facts.get('fingerprint', ''):.12}",
        **{option(name): value for name, value in settings.items()},
    }


def load_finished(folder: Path, origin: Origin, tokenizers: Tokenizers | None) -> Space | None:
    """Load the model in `folder`, unless there is none or an unfinished run is replacing it."""
    if not (folder / MANIFEST).exists() or (folder / CHECKPOINT_FOLDER / MANIFEST).exists():
        return None
    with unguarded():
        space = load(folder, tokenizers=tokenizers)
    plan = plan_of(origin)
    # An older release had fewer settings.
    require_same(plan | plan_of(space.origin), plan, f"the finished model {folder}")
    log.info("%s is finished, so there is nothing to do", folder)
    return space
