import random

from bailli.testing.slot_memo import SlotMemo


def top_cards(slots):
    """Slot 0 says where a pile is, so which slots matter depends on the state."""
    return slots[slots[0] : slots[0] + 2], slots[:][-1] if slots[1] == 2 else None


def test_a_remembered_result_is_what_the_work_would_give():
    dice = random.Random(1)
    for _ in range(30):
        memo = SlotMemo()
        for _ in range(200):
            slots = [dice.randrange(1, 6), *dice.choices((0, 0, 0, 0, 1, 2), k=dice.randrange(3, 7))]
            assert memo.result(slots, top_cards) == top_cards(slots)


def test_work_is_done_again_only_when_a_slot_that_it_reads_differs():
    memo, done = SlotMemo(), []
    for slots in ([2, 0, 5, 6, 0], [2, 0, 5, 6, 9], [2, 0, 5, 7, 9], [2, 0, 5, 6, 4]):
        memo.result(slots, lambda watched: done.append(top_cards(watched)[0]))
    assert done == [[5, 6], [5, 7]]
