"""A student's computer: the poker release, and real kernels in an environment without this project."""

import contextlib
import itertools
import shutil
import subprocess

import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from autograder.release.bundle import student_files
from tests.built_in import assignment, hasty_assignment, released
from tests.environments import environment_without_the_project
from tests.files import write_files


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("env")
    python = environment_without_the_project(folder) / "python"
    assert subprocess.run([python, "-c", "import autograder"], cwd=folder, capture_output=True).returncode
    return python


@pytest.fixture
def release():
    return released(assignment("poker"))


@pytest.fixture
def folder(release, tmp_path):
    return shutil.copytree(release, tmp_path / "poker")


@pytest.fixture
def hasty(folder):
    """The folder's tests get a short time limit."""
    write_files(folder, student_files(hasty_assignment("poker")))


@pytest.fixture
def new_kernel(python, folder):
    numbers = itertools.count()
    with contextlib.ExitStack() as kernels:
        yield lambda: kernels.enter_context(kernel(python, folder, f"kernel{next(numbers)}"))


@pytest.fixture
def cell(new_kernel):
    return new_kernel()


@contextlib.contextmanager
def kernel(python, folder, name):
    """Runs a cell, and returns what it shows. JupyterLab gives each cell an id, and a browser's kernel none."""
    manager = KernelManager(transport="ipc", ip=str(folder.parent / name))
    manager._kernel_spec = KernelSpec(argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    manager.start_kernel(cwd=folder, stderr=subprocess.DEVNULL)
    client = manager.blocking_client()
    client.start_channels()
    client.wait_for_ready(60)

    def execute(code, id=None, stop_at=None):
        content = {"code": code, "silent": False, "store_history": True, "allow_stdin": False, "stop_on_error": False}
        request = client.session.msg("execute_request", content, metadata={"cellId": id} if id else {})
        client.shell_channel.send(request)
        shown = []
        while True:
            message = client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            content = message["content"]
            if content.get("execution_state") == "idle":
                return "".join(shown)
            shown.append(content.get("text") or content.get("data", {}).get("text/plain") or "")
            shown.extend(f"{line}\n" for line in content.get("traceback", []))
            if stop_at and stop_at in "".join(shown):
                manager.interrupt_kernel()
                stop_at = None

    try:
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
