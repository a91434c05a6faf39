"""The saved hands are sound, and cover what the notebook says that they do."""

from assignments.showdown import traps
from assignments.showdown.cases import TOPICS
from assignments.showdown.deals import deal, neighbours
from assignments.showdown.duels import AWAY, duels_of, saved
from solutions.showdown import oracle

SETS = {(name, topic.rules) for name, topic in TOPICS.items()}
SETS |= {(name, rules) for names, modes, _ in AWAY for name in names for rules in modes}


def every_duel():
    return [duel for name, rules in sorted(SETS) for duel in duels_of(name, rules)]


def test_the_file_has_each_topic_in_full():
    assert saved().keys() == {f"{name} {rules}" for name, rules in SETS}
    for name, topic in TOPICS.items():
        duels = duels_of(name)
        assert len(duels) == sum(batch.size for batch in topic.batches) + len(topic.rare), name
        for duel in duels[: len(duels) - len(topic.rare)]:
            assert any(batch.wanted(duel) and traps.is_fair(duel, *batch.allowed) for batch in topic.batches), name


def test_each_duel_comes_from_one_deck():
    assert all(len({*first.cards, *second.cards}) == 14 for first, second in every_duel())


def test_each_kind_of_mode_class_and_number_of_wilds_is_met():
    hands = [hand for duel in every_duel() for hand in duel]
    wilds = [(False, 0), (True, 0), (True, 5), (True, 12)]
    assert {hand.rules for hand in hands} == {(*wild, straights) for wild in wilds for straights in (False, True)}
    assert {hand.kind for hand in hands} == set(range(10))
    assert {hand.wilds for hand in hands} == set(range(5))
    assert all(any(map(trap, hands)) for trap in traps.HINTS)


def test_remembering_strengths_changes_no_result():
    for duel in every_duel()[::7]:
        first, second = duel
        assert oracle.compare_poker_hands(first.cards, second.cards, *first.rules, None)[0] == duel.result


def test_dealing_gives_what_was_asked_for():
    duels = deal(20, (True, 3, True), neighbours([3], [2]), lambda duel: duel.decider == 2, [(1, 1)])
    assert [(duel.first.wilds, duel.second.wilds, duel.decider) for duel in duels] == [(1, 1, 2)] * 20
