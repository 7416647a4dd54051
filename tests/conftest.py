import gc
import os
from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, Phase, settings

from exgen.garbage import seldom_collected
from tests.course import Course
from tests.searches import searched_once

# These start from dealt variants. Any other test may be about the dealing, so it deals afresh.
AFTER_DEALING = {"banks", "exporters", "graders", "grading", "lms", "packing", "web", "test_faults"}

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    phases=[Phase.explicit, Phase.generate],  # Most inputs are seeds, which do not shrink.
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure():
    # The workers fill the cores already, and idle threads of linear algebra spin.
    for library in ("OPENBLAS", "OMP"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    os.environ.setdefault("EXGEN_WORKERS", "1")


@pytest.fixture(scope="session", autouse=True)
def without_idle_work():
    """No test cuts the power, or needs the imported modules searched for garbage."""
    gc.freeze()
    with seldom_collected(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: None)
        yield


@pytest.fixture(scope="module", autouse=True)
def shared_searches(request):
    names = {request.path.parent.name, request.path.stem}
    with searched_once() if names & AFTER_DEALING else nullcontext():
        yield


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
