"""Each report against the first release's, on a file that is not the study's own."""

from collections.abc import Iterator

from benchmarks.measure import Row, report
from benchmarks.releases import clones, reported
from support import datasets

PROVINCES = {"unit": "province", "period": "year"}
EFFICIENCY = PROVINCES | {
    "inputs": "labour,capital,energy",
    "outputs": "gdp",
    "bad_outputs": "co2",
}
FILES = {
    "dea_sbm": ("china_provinces", EFFICIENCY),
    "dea_ml": ("china_provinces", EFFICIENCY),
    "fuzzy_rules": (
        "china_provinces",
        PROVINCES | {"indicators": "gdp,co2", "targets": "labour,capital,energy"},
    ),
    "fuzzy_regression": (
        "china_provinces",
        {"inputs": "labour,capital,gdp", "target": "energy", "period": "year"},
    ),
    "stacking": (
        "simulated_lakes",
        {"features": "phosphorus,nitrogen,carbon,secchi,turbidity"}
        | {"target": "chlorophyll", "cuts": "2,7,30"},
    ),
    "rough_petri": (
        "water_systems",
        {"features": "PFBA,PFPeA,PFHxA,PFHpA,PFBS,PFHxS,population", "target": "risk"},
    ),
}


def rows() -> Iterator[Row]:
    with clones() as both:
        for study, (name, roles) in FILES.items():
            given = {"data": datasets.path(name)} | roles
            options = [word for pair in given.items() for word in ("-p", *pair)]
            yield reported(both, study, f"`run {study}` on `{name}`", *options)


if __name__ == "__main__":
    report(rows())
