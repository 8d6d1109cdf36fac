"""How a study is run."""

from isogloss.core.settings import ScaleSettings, setting


class StudySettings(ScaleSettings):
    quick: bool = setting(False, "Try the study out on a little text, in few dimensions.")
