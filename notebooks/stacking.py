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
# # Risk: which cases to visit first?
#
# Rank cases by their chance of the highest risk, and test how many such a list catches.

# %% [markdown] tags=["aside"]
# This study runs on any table of cases: see [Use your own data](../book/own_data.md).
# To learn the method, start with the lessons on [stacking](lessons/09_stacking.ipynb) and
# [SHAP](lessons/10_shap.ipynb).

# %%
from sklearn.svm import SVC

from envirobook.studies import report
from envirobook.studies import stacking as steps
from envirobook.studies.stacking import figures as draw
from support import page, stacking
from support.stacking import plots

# %% tags=["parameters", "hide-cell"]
# fmt: off
data: str = ""  # your CSV or spreadsheet; empty means the bundled set
sheet: str = None  # the sheet to read, if the file has several
reading: str = ""  # settles an ambiguous file; for example "decimal: comma"
where: str = ""  # conditions that a row must meet; for example "year > 2006"
incomplete: str = "refuse"  # refuse or drop the rows that the method cannot take
features: list = None  # the columns to predict from; text and blanks are welcome
target: str = None  # the column of risk levels, or of a risk score
unit: str = None  # the column that names each site, if any
period: str = None  # the column of years or dates, to test on later periods only
levels: list = None  # the levels from safest to riskiest; needed for yes and no, or numbers
cuts: list = None  # for a score, where each level after the first begins
costs: list = None  # the cost of missing each level; by default chosen for macro-F1
groups: list = None  # a group name for each feature in turn, to sum SHAP values
folds: int = 10  # parts into which the rows are dealt for the test; 3 gives a quick look
search: int = 8  # settings tried for each learner; 1 skips the search
explained: int = 40  # about how many tested rows get SHAP values
new_data: str = ""  # a file of further rows to rank
labels: dict = None  # names and units of columns; for example "co2: CO₂ (Mt)"
figures: str = "svg"  # the format of the files in figures/; svg, pdf or png
output_dir: str = ""  # the folder for the result files
seed: int = 0  # fixes the folds, search and samples
# fmt: on
[*declared] = dir()  # so that a misspelt parameter can be told from these

# %% [markdown] tags=["aside"]
# ## The data

# %% tags=["inputs"]
report.refuse_misspelt("stacking", declared, dir())
study, words = report.begin(
    "stacking",
    data=data,
    sheet=sheet,
    reading=reading,
    where=where,
    incomplete=incomplete,
    features=features,
    target=target,
    unit=unit,
    period=period,
    levels=levels,
    cuts=cuts,
    costs=costs,
    groups=groups,
    folds=folds,
    search=search,
    explained=explained,
    new_data=new_data,
    labels=labels,
    figures=figures,
    output_dir=output_dir,
    seed=seed,
)
given = study.given  # the same parameters, each in its own type
setup = steps.Setup(study)
report.inputs(words)

# %% [markdown]
# ## The levels and the features
#
# A feature that is over 80% blank is dropped. We tame long tails with arcsinh, which is
# like a logarithm but allows zeros, and then turn numbers into z-scores. A blank number
# is filled from the five most similar rows, and text becomes a 0/1 column for each
# category. In the test below, only a fold's training rows decide any of this.

# %%
page.say(words.levels(setup))
if setup.numbers.shape[1] > 1:
    report.figure(
        study,
        "levels",
        draw.separation(
            setup.numbers.rename(columns=words.names), setup.labels
        ),
        "The two numeric features that best separate the levels, for a "
        "sample of each level. Where the markers mix, this pair cannot "
        "settle the level. Rows with equal values hide each other.",
        alt="A scatter plot of two features, marked by risk level.",
    )

# %% [markdown]
# ## The test
#
# The paper's six learners are nearest neighbours (KNN), a decision tree (CART), linear
# discriminant analysis (LDA), naive Bayes and two support vector machines (SVMs), one of
# them tuned, which is our guess at its WETPR-SVM. A *vote* weights each by its accuracy,
# and a *stack* learns how far to trust each. The *paper's* vote and stack are our
# reconstruction, and include our arcsinh step. The *full* ones add two forests.
#
# Every score in this report comes from this one set of folds.

# %%
result = stacking.compare(ensemble=setup.ensemble, **setup.test)
page.say(words.test(setup, result))

# %% [markdown]
# ## Which list, and how long?
#
# We rank the tested rows by the full stack's probability of the riskiest level, and count
# the cases that the top of the list holds. A longer list catches more, with more needless
# visits.
#
# Simpler ways face the same folds: one forest, logistic regression, and a sort by the one
# column in which the fold's riskiest training rows stand highest. If the regression or the
# sort does as well as the stack, we advise it.

# %%
simple = steps.rivals(setup)
caught = steps.catch(setup, result, simple)
listed = steps.visits(setup, result, simple, caught.advised)
page.say(words.lengths(caught))

# %% [markdown]
# ## Which cases does the stack miss?
#
# The stack also names a level for each row, weighing its probabilities by the cost of
# each miss. In the [confusion matrix](../book/glossary.md#confusion-matrix), the dangerous
# errors lie below the diagonal.

# %%
report.appendix(when=caught.advised != "stack")
report.figure(
    study,
    "confusion",
    plots.confusion(result.confusion()),
    words.confusion(setup, result),
    alt="Counts of rows by actual and predicted level.",
)

# %% [markdown]
# The probabilities are [calibrated](../book/glossary.md#calibration) if a level that is
# given 30% turns out to be right three times in ten.

# %%
report.figure(
    study,
    "calibration",
    draw.calibration(result.probabilities, result.actual),
    words.calibration(setup, result),
    alt="Observed share against predicted probability, for the safest "
    "and the riskiest level.",
)

# %% [markdown]
# ## What does the stack go by?
#
# A [SHAP value](../book/glossary.md#shap-value) is a feature's share of the gap between
# one row's probability and a typical row's. It describes what the model does, and does
# not show that changing the feature would change the real risk. We take rows equally
# from each level, as far as they go, so that rare levels are heard.

# %%
report.appendix(when=caught.advised != "stack")
why = steps.reasons(setup, result, listed)
values = why.all.of(setup.riskiest).rename(columns=words.names)
report.figure(
    study,
    "shap_features",
    draw.beeswarm(values, why.all.rows.rename(columns=words.names)),
    words.features(setup, why),
    alt="SHAP values of the leading features, coloured by their values.",
)
page.say(words.importance(setup, why))

# %%
own = why.case.of(setup.riskiest).iloc[0].rename(words.names)
report.figure(
    study,
    "shap_case",
    plots.waterfall(own, why.case.baseline.iloc[-1]),
    words.one_case(setup, why, listed),
    alt="Bars that step from the baseline to the row's probability.",
)

# %% [markdown]
# ## How well does each model name the levels?
#
# Macro-F1, precision and recall count each level equally, however rare.

# %%
report.appendix()
page.say(words.scores(setup, result))
report.figure(
    study,
    "models",
    plots.over_folds(result),
    "Each model's macro-F1 on held-out rows. The lines run from its worst "
    "fold to its best.",
    alt="A dot and a line for each model's macro-F1.",
)

# %% [markdown]
# ## Would another kernel, or more rows, help?
#
# The paper studies its SVM closely. The [kernel](../book/glossary.md#kernel) sets the shape
# of the borders that it can draw between levels. A
# [learning curve](../book/glossary.md#learning-curve) that still climbs on held-out rows
# means that more rows would help.

# %%
report.appendix()
kernels = stacking.kernel_scores(**setup.test, baselines=False)
page.say(words.kernels(setup, kernels))
curve = stacking.learning_scores(SVC(), **setup.test)
report.figure(
    study,
    "learning_curve",
    draw.learning_curve(curve),
    words.curve(curve),
    alt="Macro-F1 on training and held-out rows as the training set grows.",
)

# %% [markdown] tags=["aside"]
# ## Findings

# %% tags=["finding"]
facts = steps.Facts(setup, result, caught, listed, why)
report.findings(words, facts)

# %% tags=["citation"]
report.method(words, facts)
study.save(given.output_dir, **facts.tables())

# %% [markdown] tags=["method"]
# ## The method
#
# We follow Yang, Feng and Sun, in version 1 of their Research Square preprint
# [Construction and classification
# prediction of risk assessment indicators for water environment treatment PPP
# projects](https://doi.org/10.21203/rs.3.rs-2845690/v1).
# Of the later journal version, by Yang, Feng, Tang and Sun, we read only the abstract.
# The arcsinh step, the two forests, the costs, the list and its simpler rivals are our additions.
#
# The paper's vote adds up each learner's accuracy, with a plus for safe and a minus for
# risky. With more than two levels, we take the level with the most weight behind it.
#
# In stacking, each learner scores rows that it did not learn from, and a *meta-learner*,
# here logistic regression, turns those scores into a probability $p_k$ for each level
# $k$. If missing that level costs $c_k$, the stack names the level with the largest
# $c_k \, p_k$.
#
# A level's precision $P_k$ is the share of its predictions that are right, and its recall
# $R_k$ is the share of its rows that are found. Over the $K$ levels,
#
# $$
# \text{macro-F1} = \frac{1}{K} \sum_k \frac{2 P_k R_k}{P_k + R_k}
# $$
#
# One list is *clearly* better than another if its lead is over 2.7 standard errors, with
# related rows counted as one case. That is stricter than usual, because several lists are
# tried. Against picking at random, the lead is how far the riskiest cases stand above the
# middle of the whole ranking. A simple way does *as well* as the stack if it is not clearly
# worse, and catches at least four fifths as many.
#
# The SHAP values come from the `shap` library's kernel method (Lundberg and Lee, 2017).
