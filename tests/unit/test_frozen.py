"""A `@frozen` class is a whole dataclass, whichever way it is first used."""

import copy
import dataclasses

import msgspec
import pytest

from snowemu.engine.base.frozen import frozen


@pytest.fixture
def point():
    @frozen
    class Place:
        note: str = dataclasses.field(default="", kw_only=True, compare=False, repr=False)

    @frozen
    class Point(Place):
        x: int
        tags: tuple[str, ...] = dataclasses.field(default_factory=tuple)

    return Point


def without_init(cls, **values):
    """As unpickling makes an instance."""
    instance = object.__new__(cls)
    vars(instance).update(values)
    return instance


def test_first_used_by_calling_it(point):
    assert point(1, note="a") == point(1, ()) != point(2)
    assert dataclasses.replace(point(1), x=3) == copy.copy(point(3))
    assert repr(point(1)).endswith("Point(x=1, tags=())")
    assert point.__match_args__ == ("x", "tags")


def test_first_used_by_hashing_an_instance(point):
    assert len({without_init(point, x=1, tags=()), without_init(point, x=1, tags=())}) == 1


def test_first_used_by_decoding(point):
    assert msgspec.json.decode('{"x": 1}', type=point) == point(1)


def test_a_subclass_is_not_equal_to_its_base(point):
    class Other(point):
        pass

    assert Other(1) == Other(1) != point(1)


def test_the_rarer_options_of_a_dataclass():
    @frozen
    class Tagged:
        name: str
        tags: dict = dataclasses.field(default_factory=dict, hash=False)

        def __post_init__(self):
            assert self.name

    assert len({Tagged("a", {"k": 1}), Tagged("a", {"k": 1}), Tagged("a")}) == 2
    with pytest.raises(AssertionError):
        Tagged("")
