from gui.drawing.ticks import ticks, without_overlaps


def labels(found):
    return [tick.label for tick in found]


def test_ticks_are_round_and_told_apart_far_from_zero():
    assert labels(ticks(-0.25, 0.45, 0.15, 0, 1)) == ["−0.2", "0", "0.2", "0.4"]
    assert labels(ticks(123456.05, 123456.25, 0.1, 0, 1)) == ["123456.1", "123456.2"]


def test_a_pan_keeps_the_same_labels_and_never_loses_them_all():
    # The ticks are 10 pixels apart, and a label needs 25.
    for low in (-3.5, -3.2):
        assert labels(without_overlaps(ticks(low, 7, 1, low, 0.1), 25)) == ["−3", "0", "3", "6"]
    assert labels(without_overlaps(ticks(1.5, 7, 1, 1.5, 0.1), 25)) == ["3", "6"]
    assert labels(without_overlaps(ticks(0.5, 2.5, 1, 0.5, 0.1), 25)) == ["1"]
