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
# # A card of rules for sorting cases into classes
#
# Learn a short list of if-then rules, find which measurements it needs, and test it on
# rows that it has not seen.

# %% [markdown] tags=["aside"]
# This study runs on any table of cases: see [Use your own data](../book/own_data.md).
# To learn the method, start with the lessons on [rough sets](lessons/11_rough_sets.ipynb)
# and [Petri nets](lessons/12_petri_nets.ipynb).

# %%
from typing import Optional

from envirobook.studies import report
from envirobook.studies import rough_petri as steps
from support import page
from support.rough_petri import RoughPetriClassifier, plots, to_pnml

# %% tags=["parameters", "hide-cell"]
# fmt: off
data: str = ""  # your CSV or spreadsheet; empty means the bundled set
sheet: str = None  # the sheet to read, if the file has several
reading: str = ""  # settles an ambiguous file; for example "decimal: comma"
where: str = ""  # conditions that a row must meet; for example "year > 2006"
incomplete: str = "refuse"  # refuse or drop the rows that the method cannot take
features: list = None  # the columns that rules may test, numbers or text
target: str = None  # the column of classes, or of a measurement to cut
levels: list = None  # the classes in order, from lowest to highest
cuts: list = None  # for a measurement, where each class after the first begins
costs: list = None  # the cost of missing each level, or equal; by default rare ones cost more
unit: str = None  # the column of site names; a site stays in one fold
period: str = None  # the column of years or dates, to test on later ones only
alpha: float = 0.1  # ChiMerge's significance level
max_intervals: Optional[str] = "auto"  # the most intervals a column; auto, a number or None
min_confidence: float = 0.5  # the share that a rule must get right, 0.5 to 1
min_support: Optional[int] = None  # the pruning level in rows; by default it is chosen
max_rules: Optional[int] = 40  # the most rules on the card; None keeps every rule
chlorophyll: str = None  # for the trophic indices, the feature in ug/L
phosphorus: str = None  # for the indices, the feature of total phosphorus
nitrogen: str = None  # for the indices, the feature of total nitrogen
permanganate: str = None  # for the indices, the feature of CODMn in mg/L
secchi: str = None  # for the indices, the feature of Secchi depth in m
nutrient_unit: str = "ug/L"  # of phosphorus and nitrogen, ug/L or mg/L
new_data: str = ""  # a file of further rows to classify
labels: dict = None  # names and units of columns; for example "co2: CO₂ (Mt)"
figures: str = "svg"  # the format of the files in figures/; svg, pdf or png
output_dir: str = ""  # the folder for the result files
seed: int = 0  # deals the folds and seeds the other methods
# fmt: on
[*declared] = dir()  # so that a misspelt parameter can be told from these

# %% [markdown] tags=["aside"]
# ## The data

# %% tags=["inputs"]
report.refuse_misspelt("rough_petri", declared, dir())
study, words = report.begin(
    "rough_petri",
    data=data,
    sheet=sheet,
    reading=reading,
    where=where,
    incomplete=incomplete,
    features=features,
    target=target,
    levels=levels,
    cuts=cuts,
    costs=costs,
    unit=unit,
    period=period,
    alpha=alpha,
    max_intervals=max_intervals,
    min_confidence=min_confidence,
    min_support=min_support,
    max_rules=max_rules,
    chlorophyll=chlorophyll,
    phosphorus=phosphorus,
    nitrogen=nitrogen,
    permanganate=permanganate,
    secchi=secchi,
    nutrient_unit=nutrient_unit,
    new_data=new_data,
    labels=labels,
    figures=figures,
    output_dir=output_dir,
    seed=seed,
)
given = study.given  # the same parameters, each in its own type
setup = steps.Setup(study)
report.inputs(words)
page.say(words.classes(setup))

# %% [markdown]
# ## The card
#
# Each column of numbers is cut into intervals. Rows that then look alike point to a class,
# if enough of them share one, and are shortened to rules. We add the rule that gains the
# most, then the next, and stop at the shortest card that is about as good as any.

# %%
model = RoughPetriClassifier(
    given.alpha,
    setup.max_intervals,
    given.min_confidence,
    given.min_support,
    given.max_rules,
    given.seed,
    setup.costs,
)
learnt = steps.LearntCard(model, setup)
page.say(words.costs(learnt))

# %% [markdown]
# ## How often is it right?
#
# We hold some rows out, learn everything afresh from the others, and test on those held
# out. Each such *fold* chooses its own intervals, pruning and length of card, without
# seeing its test rows.

# %%
tested = steps.TestedCard(learnt)
page.say(words.errors(tested, setup))
page.say(words.whole_card(tested))
page.say(words.new_rows(tested.new_rows))

# %% [markdown]
# ## The measurements
#
# Rules draw on a *reduct*: a set of columns that points to the same classes as all of
# them do, with none to spare. In noisy data nearly any column sorts a few rows by luck, so
# a place in the reduct does not prove a column useful.

# %%
page.say(words.attributes(learnt))
for name in learnt.drawn:
    ax = plots.intervals(setup.X[name], setup.y, model.cuts_[name])
    ax.set(xlabel=words.titles[name], ylabel=words.names[setup.y.name])
    report.figure(
        study,
        "intervals",
        ax,
        words.intervals(
            name, setup, (plots.MOST_POINTS, plots.MOST_CLASSES)
        ),
        alt="A strip of points for each class, crossed by dashed cuts.",
    )

# %% [markdown]
# ## The card as a Petri net
#
# Circles are facts, and squares are rules: t1 is rule 1. A rule fires when all the facts
# that lead to it hold. The file net.pnml holds the whole net, for Petri net editors.

# %%
report.appendix()
if len(model.rules_):
    row, part, marked, firing = learnt.example(words.condition)
    report.figure(
        study,
        "petri_net",
        plots.petri_net(part, marked, firing),
        words.net(learnt, row, part),
        alt="Arrows lead from conditions, through rules, to classes.",
    )

# %% [markdown]
# ## Would a longer card do better?
#
# A decision tree is the usual way to get a few rules, one for each of its leaves.

# %%
rivals = steps.CardRivals(tested)
report.appendix()
report.figure(
    study,
    "card_length",
    plots.lengths(rivals.lengths, len(model.rules_)),
    words.lengths(rivals),
    alt="Accuracy against the number of rules, for cards and for trees.",
)

# %% [markdown]
# ## Pruning
#
# Pruning drops the rules that too few rows support. *Coverage* is the share of held-out
# rows that meet a rule, and *accuracy* the share of those that get the right class. The
# level is chosen by their mean, the ATCA. We also test *certain* rules, which allow no
# exception in training, as in the original method.

# %%
report.appendix()
certain = steps.certain_rules(learnt)
page.say(words.pruning(tested, certain))

# %% [markdown]
# ## Would another method do better?
#
# The same folds test the five methods that Yan and others compare: two that weigh similar
# rows (GRNN and PNN), a small neural network (Elman), one that places rows on a line
# (projection pursuit), and one that gives each class fuzzy bell curves (the cloud model).
# Ours are short textbook versions, untuned. We add a tree, a forest and the commonest class.

# %%
facts = steps.Facts(tested, rivals, certain)
report.appendix(when=rivals.lead.verdict != "behind")
report.figure(
    study,
    "methods",
    plots.methods(facts.scores, ours=[steps.OURS]),
    words.methods(rivals, learnt),
    alt="The methods in order of held-out accuracy.",
)

# %% [markdown] tags=["aside"]
# ## Findings

# %% tags=["finding"]
report.findings(words, facts)

# %% tags=["citation"]
report.method(words, facts)
net = {"net.pnml": to_pnml(model.net_)}
study.save(given.output_dir, files=net, **facts.tables())

# %% [markdown] tags=["method"]
# ## The method
#
# We follow Yan and others (2016), [A fast method to evaluate water
# eutrophication](https://doi.org/10.1007/s11771-016-3386-4), *Journal of Central South
# University* 23, 3204–3216. Our copy lacks its equations, so ours are a reconstruction.
# ChiMerge cuts each measurement where the mix of classes changes, Pawlak's rough sets find a
# reduct and its minimal rules, and a Petri net runs them. Where two rules apply, the lower number
# wins.
#
# We depart from the paper in five ways. We cap the intervals of each measurement. Its rules
# allow no exception, and ours may. It counts every row alike, while we count a rare class for
# more. It keeps every rule that survives pruning, while we choose among those rules and their
# simpler forms.
# And it picks the pruning level on the test rows, while we pick that level, and the length
# of the card, in folds of the training rows. A card counts as about as good as the best if
# it is within half a standard error of it.
