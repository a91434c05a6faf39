import json

import pytest

from tests.manuals.fingerprints import fingerprints, projects, stored


@pytest.mark.parametrize("project", projects())
def test_the_fingerprints_match_the_handbook(project):
    matches = stored(project).exists() and json.loads(stored(project).read_bytes()) == fingerprints(project)
    assert matches, "A manual in docs/manuals has changed. Run: python -m tests.manuals.fingerprints"
