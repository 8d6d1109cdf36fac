"""The aligners by name. Each target is the `train` function that `LinkModel` describes."""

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
    Entry(
        "ibm1",
        "isogloss.aligners.giza.ibm1:train",
        AlignerSettings,
        "IBM Model 1: word translation alone.",
    ),
    Entry(
        "hmm",
        "isogloss.aligners.giza.hmm:train",
        AlignerSettings,
        "IBM Model 1, then an HMM with word classes.",
    ),
    Entry(
        "giza",
        "isogloss.aligners.giza.fertility:train",
        AlignerSettings,
        "IBM Model 1, the HMM, and IBM Models 3 and 4, as in GIZA++.",
    ),
    Entry(
        "tsinghua",
        "isogloss.aligners.tsinghua.model:train",
        AlignerSettings,
        "A log-linear model over giza's tables (Liu and Sun 2015).",
    ),
)

DEFAULT_ALIGNER = "joint"
