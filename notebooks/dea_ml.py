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
# # Efficiency: how best to score a new unit
#
# Find out whether machine learning predicts a unit's efficiency score better than simpler
# ways do, and score new rows in the way that works best.

# %% [markdown] tags=["aside"]
# This study runs on any table of units over three or more periods: see
# [Use your own data](../book/own_data.md). To learn the method, start with
# [the lesson](lessons/05_predicting_efficiency.ipynb).

# %%
from envirobook.studies import dea_ml as steps
from envirobook.studies import report
from support import page
from support.dea import learning, plots
from support.evaluation.plots import intervals

# %% tags=["parameters", "hide-cell"]
# fmt: off
data: str = ""  # your CSV or spreadsheet; empty means the bundled set
sheet: str = None  # the sheet to read, if the file has several
reading: str = ""  # settles an ambiguous file; for example "decimal: comma"
where: str = ""  # conditions that a row must meet; for example "year > 2010"
incomplete: str = "refuse"  # refuse or drop the rows that the method cannot take
unit: str = None  # the column that names each unit
period: str = None  # the column of years or dates; three or more are needed
inputs: list = None  # what each unit uses
outputs: list = None  # what it produces that is wanted
bad_outputs: list = None  # what it emits, if anything
returns: str = "crs"  # returns to scale, crs (constant, as in the paper) or vrs
models: list = None  # the models to compare; by default all eleven
grid: str = "book"  # settings to search, quick (a trial run), book or full (slow)
folds: str = "auto"  # what the search's folds keep whole; auto, period, unit or row
new_data: str = ""  # a file of new rows to score, with the same columns
labels: dict = None  # names and units of columns; for example "co2: CO₂ (Mt)"
figures: str = "svg"  # the format of the files in figures/; svg, pdf or png
output_dir: str = ""  # the folder for the result files
seed: int = 0  # seeds the folds, the models and the intervals
# fmt: on
[*declared] = dir()  # so that a misspelt parameter can be told from these

# %% [markdown] tags=["aside"]
# ## The data

# %% tags=["inputs"]
report.refuse_misspelt("dea_ml", declared, dir())
study, words = report.begin(
    "dea_ml",
    data=data,
    sheet=sheet,
    reading=reading,
    where=where,
    incomplete=incomplete,
    unit=unit,
    period=period,
    inputs=inputs,
    outputs=outputs,
    bad_outputs=bad_outputs,
    returns=returns,
    models=models,
    grid=grid,
    folds=folds,
    new_data=new_data,
    labels=labels,
    figures=figures,
    output_dir=output_dir,
    seed=seed,
)
given = study.given  # the same parameters, each in its own type
setup = steps.Setup(study)
panel = setup.panel
report.inputs(words)

# %% [markdown]
# ## The scores to predict
#
# In each period the best units make a *frontier*, and score 1. The others score less, the
# further they lie behind it. No score depends on another period's figures, so the test
# period cannot shape what the models learn.

# %%
turnover = steps.turnover(panel)
training = panel.scores[panel.before(panel.periods[-1])]
sets = learning.quartile_sets(training)
page.say(words.periods(panel))
report.figure(
    study,
    "scores",
    plots.quartiles(training, sets),
    words.quartiles(training, sets),
    alt="A histogram of efficiency, shaded by quartile set.",
)

# %% [markdown]
# ## The models
#
# Each model learns in four *designs*: from the amounts in all rows, from the amounts
# without the set S3 or without S2, and from ratios of outputs to inputs without S3. Two
# *baselines* learn nothing. One repeats the unit's last score. The other is the direct
# comparison, or *exact SBM*: it scores the new figures against the last period's frontier.
# As in the paper, the models are told neither the last score nor the period, which gives the
# baselines a head start.

# %%
result = learning.compare(
    panel, setup.grid, setup.folds, setup.models, random_state=given.seed
)
league = steps.League(result)
page.say(words.search(result, setup))
report.figure(
    study,
    "models",
    plots.by_design(
        league.measure("mae"),
        "Average miss in score (lower is better)",
        league.baselines["mae"],
    ),
    words.designs(league),
    alt="A row for each model with a marker for each design, and a "
    "vertical line for each baseline.",
)
page.say(words.measures(league))

# %% [markdown]
# ## How clear were the differences in the test period?
#
# We subtract a baseline's miss from a model's, unit by unit, and resample the units for a
# 95% interval. It allows for the luck of which units we have, but not for the luck of
# testing on one period, so it is no promise for the next.

# %%
report.appendix()
report.figure(
    study,
    "gaps",
    intervals(
        {
            "Last score": league.gaps[learning.LAST].loc[league.entrants],
            "Exact SBM": league.gaps[learning.EXACT].loc[league.entrants],
        },
        "Model's miss minus baseline's, in score",
        lines={"": 0},
        marked=[result.chosen],
    ),
    words.gaps(panel, turnover),
    alt="For each model, two intervals: its extra error over each "
    "baseline, beside a vertical line at zero.",
)

# %% [markdown]
# ## Which design helps?
#
# On its own data, the paper finds that ratios teach more than amounts, and that S3 is the
# better set to leave out. We test both, and ask whether leaving out rows helps at all.

# %%
report.appendix()
page.say(words.questions(league.design_leads))
amounts, ratios = league.amounts_and_ratios
report.figure(
    study,
    "amounts_and_ratios",
    plots.amounts_and_ratios(amounts, ratios),
    words.features(amounts, ratios, panel),
    alt="Paired bars of R², RMSE and MAE for each of the best models, on "
    "amounts and on ratios.",
)

# %% [markdown]
# ## Where the errors fall
#
# This follows the paper's Fig. A1.

# %%
report.appendix()
report.figure(
    study,
    "errors",
    plots.errors(result.actual, league.errors),
    words.errors(result),
    alt="Prediction error against actual score, for some of the models "
    "and for the direct comparison.",
)

# %% [markdown]
# ## Hiding rows, periods or whole units
#
# A unit often changes little from one period to the next, so a test on familiar units may
# flatter a model. We hide rows from the chosen model in three ways, within the periods
# before the test. Only hiding whole units shows what it can do for a stranger.

# %%
report.appendix()
hidden = result.fold_errors(result.chosen)
page.say(words.folds(hidden))

# %% [markdown]
# ## The way to score new figures
#
# A new unit has no last score, and has shaped no frontier. So we score each unit as if it
# were new: against the last frontier drawn without it, and by the chosen model, refitted
# with a fifth of the units left out at a time. Then we test the known units, with their
# past. For each kind we advise the way that missed by least over the last two periods,
# unless another clearly beat it in the last. Only the chosen model takes part: another
# might do better on strangers.
#
# Periods differ, so we test on up to eight. The model has only the last two, since it was
# tuned on the rest. Over all of them, a way is a clear winner only if it misses by under half
# as much as the other, and worth using only if it misses by under four fifths as much as
# guessing the average. Either lead must also be clear across the units. To score your own new
# figures, give their file as `new_data`.

# %%
new = steps.try_ways(result, new=True)
known = steps.try_ways(result, new=False)
page.say(words.ways(new, known, panel))

# %%
scored = None
if setup.new_rows is not None:
    scored = steps.score_new(result, setup.new_rows, new, known)
    page.say(words.new_rows(scored, panel))

# %% [markdown] tags=["aside"]
# ## Findings

# %% tags=["finding"]
facts = steps.Facts(setup, league, hidden, new, known, turnover, scored)
report.findings(words, facts)

# %% tags=["citation"]
report.method(words, facts)
study.save(given.output_dir, **facts.tables())

# %% [markdown] tags=["method"]
# ## The method
#
# We follow sections 3.2 to 4.9 of Zhang, Xiao and Niu (2022), [DEA and machine learning for
# performance prediction](https://doi.org/10.3390/math10101776), *Mathematics* 10(10), 1776.
# The scores come from Tone's slack-based measure (SBM) of data envelopment analysis. The paper
# calls a model trained on them the *absolute efficient frontier*, since new units do not move
# it. The baselines, the intervals and the test on new units are our additions, and the bars
# of amounts and ratios are our reconstruction of its Fig. 4.
#
# A grid search tries every combination of a model's settings. It deals the rows into five
# folds, predicts each from the other four, and keeps the combination with the least squared
# error. Predictions are kept between 0 and 1. For $n$ actual scores $y$ with mean $\bar y$,
# and their predictions $\hat y$, the three measures are
#
# $$
# \begin{aligned}
# \text{average miss (MAE)} &= \tfrac{1}{n} \textstyle\sum \lvert \hat y - y \rvert \\
# \text{RMSE} &= \sqrt{\tfrac{1}{n} \textstyle\sum (\hat y - y)^2} \\
# R^2 &= 1 - \frac{\sum (\hat y - y)^2}{\sum (\bar y - y)^2}
# \end{aligned}
# $$
#
# The units of one period share its luck, and a few periods cannot show how bad the next may
# be. So we state no average miss for the future. The *give or take* is what held 19 misses in
# 20 in the worst period tested, or in the second worst of five or more. We expect it to hold
# only nine in ten.
#
# None of this is a forecast: both the model and the direct comparison need a unit's new
# inputs and outputs. What they cannot know is where the other units will put the frontier.
