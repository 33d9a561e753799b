import numpy as np

from latchwork.geometry import Bitboard, points


def test_a_bitboard_gives_the_same_set_for_a_mask_and_for_its_points():
    mask = np.random.default_rng(1).random((9, 13)) < 0.3
    bitboard = Bitboard(14)
    assert bitboard.of_points(points(mask) * 2) == bitboard.of(mask)
    assert bitboard.of_points([]) == 0


def test_a_shift_moves_every_tile_of_a_rectangle():
    bitboard = Bitboard(8)
    moved = bitboard.rectangle(2, 2) << bitboard.shift(3, 1)
    assert moved == bitboard.of_points([(3, 1), (4, 1), (3, 2), (4, 2)])
