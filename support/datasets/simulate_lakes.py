"""Make simulated_lakes.csv. Run ``python -m support.datasets.simulate_lakes``.

No row is a real lake. The logarithms of six measurements are drawn from one normal
distribution, with the means, standard deviations and correlations of the 1,077 lakes
that have all six in the US EPA's National Lakes Assessment of 2007.
"""

import numpy as np
import pandas as pd

from support.datasets import FOLDER

# Chlorophyll a, phosphorus and nitrogen in µg/L; dissolved organic carbon in mg/L;
# Secchi depth in m; turbidity in NTU.
MEASUREMENTS = [
    "chlorophyll",
    "phosphorus",
    "nitrogen",
    "carbon",
    "secchi",
    "turbidity",
]
LOG_MEANS = [2.198, 3.387, 6.410, 1.721, 0.284, 1.445]
LOG_DEVIATIONS = [1.501, 1.576, 1.053, 0.814, 1.064, 1.400]
LOG_CORRELATIONS = [
    [1.000, 0.735, 0.741, 0.543, -0.800, 0.762],
    [0.735, 1.000, 0.808, 0.634, -0.795, 0.820],
    [0.741, 0.808, 1.000, 0.783, -0.723, 0.722],
    [0.543, 0.634, 0.783, 1.000, -0.565, 0.524],
    [-0.800, -0.795, -0.723, -0.565, 1.000, -0.931],
    [0.762, 0.820, 0.722, 0.524, -0.931, 1.000],
]
STATES = ["oligotrophic", "mesotrophic", "eutrophic", "hypereutrophic"]
CHLOROPHYLL_CUTS = [2, 7, 30]  # the survey's class limits


def simulate_lakes(lakes: int = 1000, random_state: int = 0) -> pd.DataFrame:
    """Return simulated lakes, measured to three significant digits."""
    # RandomState's stream is frozen, so every NumPy release draws the same lakes.
    noise = np.random.RandomState(random_state).standard_normal((lakes, 6))
    logs = LOG_MEANS + noise @ np.linalg.cholesky(LOG_CORRELATIONS).T * LOG_DEVIATIONS
    table = pd.DataFrame(np.exp(logs), columns=MEASUREMENTS)
    table = table.map(lambda value: float(f"{value:.3g}"))
    table.insert(0, "lake", [f"simulated {n}" for n in range(1, lakes + 1)])
    level = np.searchsorted(CHLOROPHYLL_CUTS, table["chlorophyll"])
    table["state"] = np.take(STATES, level)
    return table


if __name__ == "__main__":
    file = FOLDER / "simulated_lakes.csv"
    simulate_lakes().to_csv(file, index=False, lineterminator="\n")
