from types import SimpleNamespace

from protege_training import triples
from protege_training.examples import Example, Question
from protege_training.triples import CLOSE, OPEN, Directions

FOR = 242
PAIR = Example([7, 8, FOR, 20, 21, 22, 1], [Question([30, 31, 1], 4, 6)])
FACTS = [FOR, 20, OPEN, 21, 22, CLOSE, 1]
TURN = Directions([PAIR], SimpleNamespace(get_vocab=lambda: {"▁For": FOR}))


def scripted(monkeypatch, *outputs):
    """Have the models write these outputs, one list for each call."""
    remaining = iter(outputs)
    monkeypatch.setattr(triples, "written", lambda *_: next(remaining))


def test_a_pair_turns_round_and_back():
    assert TURN.backward(PAIR) == Example([7, 8, 30, 31, 1], [Question(FACTS)])
    assert TURN.forward(FACTS, [30, 31, 1]) == PAIR
    for broken in FACTS[:-1], [FOR, 1], [CLOSE, 20, OPEN, 1], [OPEN, CLOSE, 1]:
        assert TURN.forward(broken, [30, 1]) is None


def test_rule_1_keeps_a_question_that_survives_its_round_trip(monkeypatch):
    scripted(monkeypatch, [[FACTS], [[FOR, 1]], [FACTS]], [[[50, 1]], [[51, 1]]])
    meaning = SimpleNamespace(cosines=lambda pairs: [0.9 if q[0] == 51 else 0.8 for q, _ in pairs])
    kept = triples.round_trips(None, None, [[40, 1], [41, 1], [42, 1]], TURN, meaning)
    assert kept == [TURN.forward(FACTS, [42, 1])]


def test_rule_2_keeps_the_relevant_question_that_differs_most(monkeypatch):
    scripted(monkeypatch, [[[30, 31, 1], [30, 40, 1], [41, 42, 1], [43, 44]]])
    meaning = SimpleNamespace(cosines=lambda _: [1.0, 0.8, 0.6, 0.9])
    assert triples.rewordings(None, [PAIR], TURN, meaning) == [TURN.backward(PAIR, [30, 40, 1])]
