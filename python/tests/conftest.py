import pytest
from hypothesis import HealthCheck, settings
from places import PLACES

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def place(request):
    return PLACES[request.param]()
