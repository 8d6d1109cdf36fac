"""The aligners by name. Each target is the `train` function that `Aligner` describes."""

from isogloss.aligners.settings import AlignerSettings
from isogloss.core.catalogue import Catalogue, Entry

ALIGNERS = Catalogue(
    "aligner",
    Entry(
        "joint",
        "isogloss.aligners.joint.model:train",
        AlignerSettings,
        "Two HMMs trained to agree, helped by stems and spelling. The most accurate.",
    ),
    Entry(
        "fast-align",
        "isogloss.aligners.fast_align:train",
        AlignerSettings,
        "IBM Model 2 with a prior that favours the diagonal (Dyer et al. 2013).",
    ),
)

DEFAULT_ALIGNER = "joint"
