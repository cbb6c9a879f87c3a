"""The one form that audio takes inside the product: mono float32 in [-1, 1] at 16 kHz."""

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]
