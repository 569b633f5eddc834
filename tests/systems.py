"""Marks for tests that need what some systems lack."""

import os
import shutil
import sys
import tempfile
from contextlib import contextmanager

import pytest
from case_files import Unsupported


def _ignores_case():
    with tempfile.TemporaryDirectory(suffix="a") as folder:
        return os.path.exists(folder[:-1] + "A")


def needs_program(name):
    # On Linux a missing program is a broken set-up, which must not pass.
    is_missing = sys.platform != "linux" and shutil.which(name) is None
    return pytest.mark.skipif(is_missing, reason=f"needs {name}")


windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows' paths")
needs_any_case = pytest.mark.skipif(not _ignores_case(), reason="needs a disk that ignores case")


@contextmanager
def skipping_unsupported():
    try:
        yield
    except Unsupported as reason:
        pytest.skip(str(reason))
