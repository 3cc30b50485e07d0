import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.virtual_audio"]
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SHARED = Path(os.environ.get("WORKBENCH_SHARED", Path(__file__).parents[2] / "shared")).resolve()


def unavailable(reason):
    """Skip a test whose means are missing, except under CI, where nothing may be skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "corpora").is_dir():
        unavailable(f"no corpora in {SHARED}; set WORKBENCH_SHARED")
    return SHARED
