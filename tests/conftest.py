import gc

import pytest
from hypothesis import HealthCheck, settings

from totem_sim import cli

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(200_000)  # as the command does: compiling makes many objects and little garbage

# One worker starts on a build that shares no cache, while the other fills the cache for both.
FIRST_FILES = ("test_against_twin.py", "test_signature.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in FIRST_FILES)


@pytest.fixture
def run(capsys):
    """Run a command in this process, and return its status, output and messages."""

    def run(*words):
        capsys.readouterr()
        return cli.run([str(word) for word in words]), *capsys.readouterr()

    return run
