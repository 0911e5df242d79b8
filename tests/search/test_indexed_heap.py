import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from riverwalk import IndexedHeap, InputError

PRIORITIES = st.integers(-5, 5) | st.floats(allow_nan=False)


def follow(operations):
    """Do each (item, priority) to the heap and to a sorted list. No item means a pop."""
    heap, expected = IndexedHeap(), []
    for item, priority in operations:
        if item is None and expected:
            item, priority = heap.pop()
            assert priority == expected[0][0]
            expected.remove((priority, item))
        elif item is not None:
            others = [entry for entry in expected if entry[1] != item]
            assert (item in heap) == (others != expected)
            (heap.change_priority if item in heap else heap.push)(item, priority)
            expected = sorted([*others, (priority, item)])
        assert len(heap) == len(expected)
    assert [heap.pop()[1] for _ in expected] == [priority for priority, _ in expected]
    assert not heap


@given(st.lists(st.tuples(st.none() | st.integers(0, 12), PRIORITIES), max_size=80))
def test_agrees_with_a_sorted_list(operations):
    follow(operations)


def test_agrees_with_a_sorted_list_as_it_grows():
    rng = random.Random(1)
    follow([(None if rng.random() < 0.2 else rng.randrange(600), rng.randrange(200)) for _ in range(3000)])


def test_items_need_no_order_and_can_come_back():
    heap = IndexedHeap()
    for item in (None, "a", (1, 2), 3.5):
        heap.push(item, 1)
    heap.change_priority((1, 2), 0)
    heap.change_priority(None, 9)
    assert next(iter(heap)) == (1, 2)
    assert heap.pop() == ((1, 2), 0)
    heap.push((1, 2), 5)
    assert [heap.pop() for _ in range(4)][2:] == [((1, 2), 5), (None, 9)]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda heap: heap.push("a", 0), "already in the heap"),
        (lambda heap: heap.push("b", math.nan), "must be a number"),
        (lambda heap: heap.push("b", "3"), "must be a number"),
        (lambda heap: heap.push(["b"], 3), "hashable"),
        (lambda heap: heap.change_priority("a", None), "must be a number"),
        (lambda heap: heap.change_priority("b", 0), "^'b' is not in the heap"),
    ],
)
def test_misuse_is_refused_and_changes_nothing(misuse, message):
    heap = IndexedHeap()
    heap.push("a", 1)
    with pytest.raises(InputError, match=message):
        misuse(heap)
    assert (heap.pop(), len(heap)) == (("a", 1), 0)


def test_errors_are_also_those_of_pythons_containers():
    with pytest.raises(IndexError, match="empty"):
        IndexedHeap().pop()
    with pytest.raises(KeyError):
        IndexedHeap().change_priority("a", 1)
