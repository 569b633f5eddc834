import pytest
from lsprotocol import types
from sandbox import COMMAND
from server.editor import Editor, capable
from server.wire import Wire


def _shared(tmp_path_factory, capabilities, **parameters):
    started = Editor(tmp_path_factory.mktemp("home"), capabilities, **parameters)
    yield started
    started.stop()


@pytest.fixture(scope="session")
def capable_server(tmp_path_factory):
    yield from _shared(tmp_path_factory, capable(), initialization_options={"preview": True})


@pytest.fixture(scope="session")
def plain_server(tmp_path_factory):
    general = types.GeneralClientCapabilities(position_encodings=["utf-32"])
    yield from _shared(tmp_path_factory, types.ClientCapabilities(general=general))


@pytest.fixture
def editor(capable_server, box):
    """As capable as VS Code, with the sandbox as its workspace."""
    yield capable_server.enter(box)
    capable_server.leave()


@pytest.fixture
def plain(plain_server, box):
    """It declares no capability, and counts columns as `check` does."""
    yield plain_server.enter(box)
    plain_server.leave()


@pytest.fixture
def start(box):
    """Starts a server of the test's own, which has the sandbox's home folder."""
    started = []

    def start_one(capabilities=None, **parameters):
        parameters.setdefault("root_uri", box.project.as_uri())
        started.append(Editor(box.home, capabilities or capable(), **parameters))
        started[-1].box = box
        return started[-1]

    yield start_one
    for one in started:
        one.stop()
        assert not [failure.message for failure in one.client.log_messages]


@pytest.fixture
def connect(box):
    wires = []

    def connect_one(command=(*COMMAND, "serve")):
        wires.append(Wire(command))
        return wires[-1]

    yield connect_one
    for wire in wires:
        wire.process.kill()
        wire.process.communicate()
