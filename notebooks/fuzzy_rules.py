# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     notebook_metadata_filter: kernelspec,jupytext,-jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Forecast: what should we expect next?
#
# A forecast for each series, by the method that did best on its past, with a range that
# says how far off it may be.

# %% [markdown] tags=["aside"]
# This study runs on any table of periods: see [Use your own data](../book/own_data.md).
# To learn the method, start with [the lesson](lessons/07_fuzzy_rules.ipynb).

# %%
from typing import Optional

from envirobook.studies import fuzzy_rules as steps
from envirobook.studies import report
from envirobook.studies.fuzzy_rules import plots
from support import fuzzy_rules as fr
from support import page
from support.fuzzy_rules.plots import memberships

# %% tags=["parameters", "hide-cell"]
# fmt: off
data: str = ""  # your CSV or spreadsheet; empty means the bundled set
sheet: str = None  # the sheet to read, if the file has several
reading: str = ""  # settles an ambiguous file; for example "decimal: comma"
where: str = ""  # conditions that a row must meet; for example "year > 2006"
incomplete: str = "refuse"  # refuse or drop the rows that the method cannot take
unit: str = None  # the column that names each unit, if there are several
period: str = None  # the column of years or dates
indicators: list = None  # what is known or planned for the period to forecast, if anything
targets: list = None  # the quantities to forecast; the figures show the first
new_data: str = ""  # a plan, with units, later periods and their indicators
method: str = None  # the method that forecasts; by default chosen on the back-test
n_labels: int = 2  # fuzzy labels for each variable
min_variance: Optional[float] = 0.9  # the share of variance that PCA keeps; None skips PCA
merge: str = "paper"  # paper keeps contradictory rules, and wang_mendel does not
window: int = 10  # how many of its latest periods a unit learns from
focus: str = None  # the unit to explain; by default the largest
labels: dict = None  # names and units of columns; for example "co2: CO₂ (Mt)"
figures: str = "svg"  # the format of the files in figures/; svg, pdf or png
output_dir: str = ""  # the folder for the result files
seed: int = 0  # for the sample of a large panel
# fmt: on
[*declared] = dir()  # so that a misspelt parameter can be told from these

# %% [markdown] tags=["aside"]
# ## The data

# %% tags=["inputs"]
report.refuse_misspelt("fuzzy_rules", declared, dir())
study, words = report.begin(
    "fuzzy_rules",
    data=data,
    sheet=sheet,
    reading=reading,
    where=where,
    incomplete=incomplete,
    unit=unit,
    period=period,
    indicators=indicators,
    targets=targets,
    new_data=new_data,
    method=method,
    n_labels=n_labels,
    min_variance=min_variance,
    merge=merge,
    window=window,
    focus=focus,
    labels=labels,
    figures=figures,
    output_dir=output_dir,
    seed=seed,
)
given = study.given  # the same parameters, each in its own type
setup = steps.Setup(study)
report.inputs(words)

# %% [markdown]
# We begin with each column's mean and standard deviation. A deviation above the
# mean usually says that a few large units outweigh the rest, so we judge errors in per cent
# where we can.

# %%
page.say(words.statistics(setup.statistics))

# %% [markdown]
# ## The methods, tested on the past
#
# A [back-test](../book/glossary.md#back-test) replays history: each of the latest periods
# is forecast from earlier ones alone. Four *baselines* read only the target's own past:
#
# - **last value** says that nothing will change;
# - **drift** adds the average past change to the last value;
# - **GM(1,1)**, the grey model, fits an exponential curve;
# - **last growth** repeats the latest rate of growth.
#
# If any *indicators* are named, we test four more methods. These read the indicators of the
# period to forecast, so they need a plan. In the test we give them the true indicators. If
# a plan is not kept, expect worse.
#
# - **level rules**, the paper's method, say things like "if the indicators are High, the
#   target is High";
# - **growth rules** do the same for rates of growth, and so can follow a trend;
# - **pooled growth rules** learn one set of such rules from all units;
# - **ANFIS** is a small neural network of fuzzy rules.

# %%
tested = steps.BackTest(setup)
report.figure(
    study,
    "methods",
    plots.comparison(tested.ratios.rename(columns=words.names)),
    words.comparison(tested.ratios, plots.FURTHEST_RATIO),
    alt="For each method and target, its error as a multiple of the last "
    "value's error.",
)

# %% [markdown]
# ## The forecast and its range
#
# The best of several methods owes part of its lead to luck, so its own errors flatter it.
# We therefore replay the choice too: in each period we choose on the earlier ones, and
# record how that choice then fared. These errors set the ranges, and each range is checked
# in the same way, on a period that came after the errors that set it. A range that has
# failed those checks, over all periods or in the latest, is given no stated chance.

# %%
outlook = steps.Outlook(setup, tested)
page.say(words.choices(outlook))
report.figure(
    study,
    "forecast",
    plots.forecast(outlook, words.titles),
    words.series(outlook),
    alt="The latest values, followed by the forecasts and their ranges.",
)
page.say(words.record(outlook))

# %% [markdown]
# ## Inside the fuzzy rules
#
# The level rules turn indicators into if-then sentences. Rule $l$ remembers a value
# $y^{(l)}$. It fires with strength $f_l$, which says how well a new period fits its IF part,
# and the prediction is the weighted mean
#
# $$
# \hat y = \frac{\sum_l f_l \, y^{(l)}}{\sum_l f_l}
# $$
#
# So level rules never predict beyond the values that they have seen, nor growth rules
# beyond the rates of growth.

# %%
report.appendix(when=outlook.summary["method"].iloc[0] != "level rules")
if study["indicators"]:
    one = steps.Explained(setup)
    page.say(words.opened(one, setup))
else:
    page.say(words.no_rules())

# %%
if study["indicators"] and given.min_variance:
    report.figure(
        study,
        "components",
        plots.scree(one.model.eigen_table_, given.min_variance),
        words.scree(one.model.eigen_table_),
        alt="Bars of each component's share of variance, with a line for "
        "their running total.",
    )
    report.figure(
        study,
        "loadings",
        plots.loadings(one.model.loadings_),
        words.loadings(one.model.loadings_),
        alt="Each indicator's loading on the kept components.",
    )

# %%
if study["indicators"]:
    first = words.titles[study["indicators"][0]]
    scores = one.scores.rename(
        "Score on PC1" if given.min_variance else first
    )
    page.say(words.proposals())
    report.figure(
        study,
        "labels",
        memberships(one.model.labels_, scores, new=one.new_score),
        words.labels(one),
        alt="Overlapping triangles, with a dot for each period.",
    )
    page.say(words.rules(one, setup))

# %% [markdown]
# ## Why we test on the past alone
#
# A test can also leave out one period at a time, and predict it from the rest. A period
# in the middle is then predicted with the help of later ones, which no forecaster has.

# %%
report.appendix()
left_out = None
if study["indicators"]:
    left_out = fr.leave_one_out(
        setup.panel, setup.settings, units=setup.compared
    )
    report.figure(
        study,
        "left_out",
        plots.agreement(left_out, words.titles),
        words.agreement(left_out),
        alt="Predicted against actual values, with a diagonal line.",
    )
    page.say(words.both_tests(tested.beside(left_out), outlook))

# %% [markdown] tags=["aside"]
# ## Findings

# %% tags=["finding"]
facts = steps.Facts(outlook, left_out)
report.findings(words, facts)

# %% tags=["citation"]
report.method(words, facts)
study.save(given.output_dir, **facts.tables())

# %% [markdown] tags=["method"]
# ## The method
#
# The study grew from [Fuzzy rule based system with feature extraction for environmental
# governance cost prediction](https://doi.org/10.3233/JIFS-182628), *Journal of Intelligent
# & Fuzzy Systems*, which compares the level rules with GM(1,1) and ANFIS. We add the other
# five methods, the choice among them and the ranges.
#
# If most of a plan's rows lie outside the known levels, only the growth rules may answer
# it. A forecast gets no advice where it lies outside what its rules have seen, and an
# indicator's planned growth is over two percentage points beyond any that its unit learnt
# from, or the plan breaks so with most units' past.
#
# For a range, we divide each past error by the mean change a period in the rows that were
# learnt from, so that large and small units can share their errors. Of $n$ errors made
# equally far ahead, we take the one of rank $p\,(n + 1)$, rounded up, where $p$ is the share
# that the ranges should hold. We do the same for the last three periods alone, and keep the
# wider range. No range is narrower than a nearer one. Ranges have failed if under 70% held, in
# all or lately, and true 80% ranges would do as badly in under 1% of trials.
