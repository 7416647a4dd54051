import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.course import Course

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


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
