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
# # Ranges: what to expect, and within what band?
#
# Relate an outcome to its inputs, predict it as a range, and test how often that range
# holds on rows that it has not seen.

# %% [markdown] tags=["aside"]
# This study runs on any table of numbers: see [Use your own data](../book/own_data.md).
# To learn the method, start with [the lesson](lessons/08_fuzzy_regression.ipynb).

# %%
from textwrap import fill

from envirobook.studies import fuzzy_regression as steps
from envirobook.studies import report
from support import page
from support.fuzzy_regression import METHODS, compare, plots

# %% tags=["parameters", "hide-cell"]
# fmt: off
data: str = ""  # your CSV or spreadsheet; empty means the bundled set
sheet: str = None  # the sheet to read, if the file has several
reading: str = ""  # settles an ambiguous file; for example "decimal: comma"
where: str = ""  # conditions that a row must meet; for example "year > 2006"
incomplete: str = "refuse"  # refuse or drop the rows that the method cannot take
inputs: list = None  # the columns to predict from
target: str = None  # the column to predict; or give low and high
spread: str = None  # the target's half-width, if it has one
low: str = None  # the low end of each range; in place of target
high: str = None  # the high end of each range
unit: str = None  # the column of site names, if sites recur; their rows count as one case
period: str = None  # the column of years or dates, if any; the last are tested
method: str = "shakouri_nadimi"  # how the band is fitted; or tanaka, diamond and others
h: float = 0.0  # the level of the fit; from 0 to below 1, and shakouri_nadimi finds its own
coverage: float = 0.9  # the share of new rows that the covering band should hold
holdout: float = 0.25  # the share of periods, or else of rows, to test on
new_data: str = ""  # a file of further inputs to predict for
labels: dict = None  # names and units of columns; for example "co2: CO₂ (Mt)"
figures: str = "svg"  # the format of the files in figures/; svg, pdf or png
output_dir: str = ""  # the folder for the result files
seed: int = 0  # draws the test rows and folds when there is no period
# fmt: on
[*declared] = dir()  # so that a misspelt parameter can be told from these

# %% [markdown] tags=["aside"]
# ## The data

# %% tags=["inputs"]
report.refuse_misspelt("fuzzy_regression", declared, dir())
study, words = report.begin(
    "fuzzy_regression",
    data=data,
    sheet=sheet,
    reading=reading,
    where=where,
    incomplete=incomplete,
    inputs=inputs,
    target=target,
    spread=spread,
    low=low,
    high=high,
    unit=unit,
    period=period,
    method=method,
    h=h,
    coverage=coverage,
    holdout=holdout,
    new_data=new_data,
    labels=labels,
    figures=figures,
    output_dir=output_dir,
    seed=seed,
)
setup = steps.Setup(study)
report.inputs(words)

# %% [markdown]
# ## The fitted band
#
# The model gives each row a most plausible value, its *centre*, and a band that reaches one
# *spread* to either side. Widths are those of the whole band, in the outcome's own unit.

# %%
model = setup.fit(setup.method)
relation = steps.relation(setup, model)
page.say(words.fitted(setup, model, relation, METHODS))

# %%
ax = plots.by_row(
    setup.periods, setup.observed, model.predict_fuzzy(setup.X)
)
outcome = fill(words.what().striptags(), 36, max_lines=2)
titles = {
    "xlabel": words.across(setup).striptags(),
    "ylabel": f"{outcome}\n{words.unit().striptags()}".strip(),
}
ax.set(**titles)
report.figure(
    study,
    "fitted_band",
    ax,
    words.rows(setup, plots.MOST_ROWS),
    alt="A bar for each row's band, with the observation drawn over it.",
)

# %% [markdown]
# ## Does one row set the width?
#
# Most of these methods must reach every row, so one wrong figure can stretch the whole
# band. We fit again without each suspect in turn: first the rows on which the band rests,
# whose constraints *bind*, and then those that lie furthest from a plain straight line.

# %%
hinges = steps.hinges(setup, model)
suspect = steps.suspect(setup, hinges)
page.say(words.hinges(hinges, setup, model))
report.appendix(when=not hinges["stretches"].any())

# %% [markdown]
# ## The methods compared
#
# Tanaka Min and Savic-Pedrycz enclose every observation, and Tanaka Max lies inside every
# one. Conjunction is the narrowest band that touches them all, which may be a bare line.
# The other four try to match each observation's centre or spread.

# %%
models = setup.fit_others(model)
comparison = compare(models, setup.X, setup.observed)
page.say(words.compared(comparison, setup, METHODS))
report.appendix()

# %% [markdown]
# ## The covering band
#
# No fitted band promises anything about a new row. So we predict rows from fits that left
# them out, and note how far each reaches beyond its band. The *covering band* moves
# both ends by a margin that would have held enough of those rows. It is the range that we
# advise planning with. Its promise is for new rows that resemble the old, so we also look
# for a trend.

# %%
covering = setup.cover()
trend = steps.trend(setup)
page.say(words.covering(covering, trend, setup))

# %% [markdown]
# ## A test on unseen rows
#
# A band that was built around its rows proves little by holding them. So we set some rows
# aside, find every band and the margin afresh from the rest, and predict those rows from
# their actual inputs. The baseline is the prediction interval of ordinary least squares.

# %%
trial = steps.trial(setup, models)
page.say(words.tested(trial, setup, METHODS))
if trial and trial.aim:
    ax = plots.by_row(
        setup.periods[setup.tested],
        setup.observed[setup.tested],
        trial.bands[setup.method],
        trial.bands["Covering band"],
        beside="covering band",
    )
    ax.set(**titles)
    report.figure(
        study,
        "test_rows",
        ax,
        words.test_rows(trial, plots.MOST_ROWS),
        alt="For each test row, the fitted band with the observation over "
        "it, and the covering band beside it.",
    )

# %%
ahead = steps.predict(setup, models, covering)
page.say(words.ahead(ahead, covering))

# %% [markdown]
# ## Every method on the unseen rows

# %%
page.say(words.all_tested(trial, setup, METHODS))
report.appendix()

# %% [markdown] tags=["aside"]
# ## Findings

# %% tags=["finding"]
facts = steps.Facts(
    setup,
    models,
    relation,
    hinges,
    suspect,
    comparison,
    covering,
    trial,
    trend,
    ahead,
)
report.findings(words, facts)

# %% tags=["citation"]
report.method(words, facts)
study.save(study.given.output_dir, **facts.tables())

# %% [markdown] tags=["method"]
# ## The method
#
# This is fuzzy linear regression. We follow Shakouri and Nadimi (2009), [A novel fuzzy
# linear regression model based on a non-equality possibility index and optimum
# uncertainty](https://doi.org/10.1016/j.asoc.2008.08.005), *Applied Soft Computing* 9(2),
# 590–598. We hold only part of that paper, so its method is our reconstruction. The other
# methods take their usual forms.
#
# A row with inputs $x$ gets the centre $a \cdot x$ and the spread $s = c \cdot |x|$. Its
# observed centre lies $r$ from the fitted one, and its observed spread is $e$. The paper's
# method finds $a$, $c \ge 0$ and the level $h = 1 - k$ that solve
#
# $$
# \begin{aligned}
# \min \quad & \sum \big( |r + k(s - e)| + |r - k(s - e)| \big) \\
# \text{with} \quad & |r| \le k(s + e) \text{ in every row.}
# \end{aligned}
# $$
#
# The level says how much of each range the fit attends to: all of it at 0, and only its
# middle near 1. It is no probability.
#
# The covering band is our addition, by conformal prediction. A row that was left out of a
# fit has the error $|r| + e - s$. Of $n$ such errors, the margin is the
# $\lceil (n + 1) \times \text{coverage} \rceil$-th smallest. The promise is an average over
# data sets, so a band from few rows can hold rather more or less.
