"""Our `NamedTuple` behaves as the standard one."""

import copy
import pickle
import typing

import pytest

from skill_lsp.text.records import NamedTuple


class Tide(NamedTuple):
    port: str
    height: float = 0.0
    note: "str | None" = None

    @property
    def is_high(self):
        return self.height > 2


class Gauge(NamedTuple):
    maker: str
    year: int
    port: str


Standard = typing.NamedTuple("Tide", [("port", str), ("height", float), ("note", str)])  # noqa: UP014


@pytest.mark.parametrize(
    "use",
    [
        repr,
        hash,
        list,
        lambda one: one._asdict(),
        lambda one: one._replace(note="x"),
        lambda one: one._fields,
    ],
)
def test_it_answers_as_the_standard_one(use):
    assert use(Tide("Brest", height=3.5)) == use(Standard("Brest", 3.5, None))


def test_classes_of_one_size_keep_their_own_fields():
    assert Gauge(port="Brest", year=1846, maker="Chazallon") == ("Chazallon", 1846, "Brest")
    assert (Gauge("a", 1, "b").port, Tide("a", 3).port, Tide("a", 3).is_high) == ("b", "a", True)


@pytest.mark.parametrize("again", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one)), Tide._make])
def test_a_copy_keeps_its_class(again):
    assert repr(again(Tide("Brest", 3.5))) == "Tide(port='Brest', height=3.5, note=None)"


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda: Tide(), TypeError),
        (lambda: Tide("Brest", depth=1), TypeError),
        (lambda: Tide("Brest")._replace(depth=1), TypeError),
        (lambda: setattr(Tide("Brest"), "port", "Cork"), AttributeError),
        (lambda: setattr(Tide("Brest"), "depth", 1), AttributeError),
    ],
)
def test_a_mistake_raises(mistake, error):
    with pytest.raises(error):
        mistake()


def test_defaults_come_last():
    with pytest.raises(TypeError, match="no default follows"):

        class Backwards(NamedTuple):
            height: float = 0.0
            port: str
