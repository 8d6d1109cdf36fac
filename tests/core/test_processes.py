import multiprocessing
import os

import pytest

from isogloss import IsoglossError
from isogloss.core.processes import in_processes

pytestmark = pytest.mark.slow


def runs_elsewhere():
    with in_processes(os.getpid, 2) as getpid:
        return getpid() != os.getpid()


def test_work_runs_in_other_processes_except_under_a_user_s_pool():
    assert runs_elsewhere()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert not pool.apply(runs_elsewhere)


def test_a_worker_that_dies_gives_a_clear_error():
    with pytest.raises(IsoglossError, match="was stopped"), in_processes(os._exit, 2) as stop:
        stop(1)
