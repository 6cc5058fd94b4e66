import numpy as np
import pytest
from numpy.typing import NDArray


@pytest.fixture
def rooms() -> NDArray[np.bool_]:
    """Two rooms, and two doors three cells wide in the wall between them."""
    passable = np.ones((41, 61), dtype=bool)
    passable[:, 30] = False
    passable[8:11, 30] = passable[30:33, 30] = True
    return passable
