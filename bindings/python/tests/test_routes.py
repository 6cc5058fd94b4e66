import signal

import numpy as np
import pytest

from fieldcraft import FieldcraftError, analyze


def test_a_profiles_radius_is_kept_through_edits() -> None:
    field = np.ones((31, 41), bool)
    wheeled, plain = analyze(field, profile="wheeled"), analyze(field)
    assert wheeled.route((10, 4), (30, 4)) is not None
    for analysis in wheeled, plain:
        analysis.block((20, 0, 1, 31))
        # Two cells wide: the unit fits, though on the centre of neither.
        analysis.free((20, 14, 1, 2))
    route = wheeled.route((10, 4), (30, 4))
    assert route is not None and route == plain.route((10, 4), (30, 4), radius=1)


def test_a_batch_answers_in_order_and_checks_even_no_queries() -> None:
    analysis = analyze(np.ones((9, 700), bool))
    routes = analysis.routes([((0, 4), (x, 4)) for x in range(700)], threads=2)
    assert [route and route.length for route in routes] == list(range(700))
    with pytest.raises(FieldcraftError, match="personality"):
        analysis.routes([], personality="reckless")


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
def test_a_signal_stops_a_batch_before_its_last_query() -> None:
    analysis = analyze(np.random.default_rng(1).random((256, 256)) > 0.1)
    cells = np.argwhere(analysis.passable())[:, ::-1].tolist()
    ends = [(cells[index % 1000], cells[-1 - index % 1000]) for index in range(50_000)]
    analysis.route(*ends[0])
    handled = []

    def interrupt_at_the_fifth(*_: object) -> None:
        # Signals that arrive while native code runs are handled as one, so only a batch that pauses sees five.
        handled.append(True)
        if len(handled) == 5:
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGVTALRM, interrupt_at_the_fifth)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 0.02)
        with pytest.raises(KeyboardInterrupt):
            analysis.routes([*ends, ((-5, -5), (-5, -5))], radius=0.4)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
