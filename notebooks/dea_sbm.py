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
# # Efficiency: who could do the same with less?
#
# Score each unit against the best that similar units achieve, counting pollution as
# well as production, and see what it could save.

# %% [markdown] tags=["aside"]
# This study runs on any table of units: see [Use your own data](../book/own_data.md).
# To learn the method, start with [the lesson](lessons/02_efficiency.ipynb).

# %%
from envirobook.studies import dea_sbm as steps
from envirobook.studies import report
from support import page
from support.dea import plots

# %% tags=["parameters", "hide-cell"]
# fmt: off
data: str = ""  # your CSV or spreadsheet; empty means the bundled set
sheet: str = None  # the sheet to read, if the file has several
reading: str = ""  # settles an ambiguous file; for example "decimal: comma"
where: str = ""  # conditions that a row must meet; for example "year > 2006"
incomplete: str = "refuse"  # refuse or drop the rows that the method cannot take
unit: str = None  # the column that names each unit
period: str = None  # the column of years or dates, if any
inputs: list = None  # what each unit uses
outputs: list = None  # what it produces that is wanted
bad_outputs: list = None  # what it emits, if anything
fixed: list = None  # those of the inputs that a unit cannot change, if any
group: str = None  # the column of groups that each get a frontier too, if any
model: str = "sbm"  # sbm (slack-based), radial or directional
returns: str = "vrs"  # returns to scale, vrs (variable) or crs (constant)
orientation: str = "input"  # what the radial model changes, input or output
pooled: bool = False  # one frontier for all periods, not one for each
super_efficiency: bool = False  # rank the efficient units too
draws: int = None  # bootstrap draws for radial scores; 2,000 if time allows, and 0 skips
focus: str = None  # the unit to explain; by default the furthest behind
labels: dict = None  # names and units of columns; for example "co2: CO₂ (Mt)"
figures: str = "svg"  # the format of the files in figures/; svg, pdf or png
output_dir: str = ""  # the folder for the result files
seed: int = 0  # seeds the random draws
# fmt: on
[*declared] = dir()  # so that a misspelt parameter can be told from these

# %% [markdown] tags=["aside"]
# ## The data

# %% tags=["inputs"]
report.refuse_misspelt("dea_sbm", declared, dir())
study, words = report.begin(
    "dea_sbm",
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
    fixed=fixed,
    group=group,
    model=model,
    returns=returns,
    orientation=orientation,
    pooled=pooled,
    super_efficiency=super_efficiency,
    draws=draws,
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
# ## The scores
#
# A unit is efficient if no blend of the others does at least as well on every count, and
# better on one. The efficient units make the *frontier*, and a score says how far behind it
# a unit lies. Scores are relative: the best of a wasteful group are still efficient.

# %%
scored = steps.Scored(setup)
page.say(words.league(scored))

# %% [markdown]
# ## What could be saved
#
# Each score comes with a target on the frontier, and with the *peers* whose blend makes
# that target. The score is unique, but targets can be tied, so read each as one way to
# the frontier.
#
# The method takes every error in the figures for waste. So we put random errors of about
# 5% into every figure, and score again. We do the same with every unit moved to its
# target, to see the saving that errors alone would give.

# %%
gains = steps.Gains(scored)
noise = steps.Noise(scored, gains)
page.say(words.savings(gains, noise))
report.figure(
    study,
    "target",
    plots.changes(gains.shares.loc[gains.focus].rename(words.names)),
    words.focus(gains),
    alt="Bars of the change in each variable, in per cent.",
)

# %% [markdown] tags=["aside"]
# The next two steps run only if asked: intervals for the scores where `model` is `radial`,
# and a frontier for each group where `group` names a column.

# %%
intervals = None
if setup.model == "radial" and setup.draws != 0:
    intervals = steps.Intervals(scored)
page.say(words.intervals(intervals, setup))
if intervals and intervals.shown:
    report.figure(
        study,
        "intervals",
        steps.plots.corrected(intervals.latest),
        words.corrected(intervals),
        alt="Each unit's score, and its corrected score with an interval.",
    )

# %%
groups = steps.Groups(setup) if setup.group else None
page.say(words.groups(groups, setup))

# %% [markdown]
# ## Does size excuse a unit?
#
# Under *variable returns* to scale, a unit is compared only with blends of its own size.
# Under *constant returns* it is compared with the best at any size, which is harsher.

# %%
both = steps.BothReturns(scored, gains)
shown = steps.plots.spread_out(
    setup.merit(scored.league["score"]), 25
).index
report.figure(
    study,
    "returns_to_scale",
    plots.ranking(both.scores.loc[shown], setup.model),
    words.returns(both, shown),
    alt="Units in order of efficiency, each with its score under "
    "variable and under constant returns.",
)
report.appendix(when=not (both.differs or noise.firm))

# %% [markdown]
# ## Would one ratio have done?
#
# A simpler ranking divides one output by one pollutant or input. If the two rankings agree
# closely, the ratio is easier to explain and serves as well.

# %%
page.say(words.ratio(steps.RatioCheck(scored)))
report.appendix()

# %% [markdown]
# ## How firm is the ranking?
#
# The frontier rests on a few units, so an error in one of them moves the scores of all
# who have it as a peer. We leave these leaders out one at a time, and score the rest again.
# A move can be long, because a unit that reaches the frontier joins all those who share
# first place.

# %%
influence = steps.Influence(scored)
page.say(words.influence(influence, setup))
report.appendix(when=not (influence.largest_move or noise.firm))

# %% [markdown]
# ## Change over time
#
# A score can fall while a unit improves, because the leaders improved faster. The
# [Malmquist index](../book/glossary.md#malmquist-index) scores a unit in two periods
# against the same frontier, and so measures its change in productivity. We compute it
# under constant returns, as is usual.

# %%
page.say(words.by_period(scored))
if setup.several:
    trend = scored.by_period.loc[noise.firm[:3]]
    trend.loc["The median unit"] = scored.by_period.median()
    report.figure(
        study,
        "scores_over_time",
        steps.plots.over_time(
            trend, words.titles[setup.period], words.axis(setup)
        ),
        words.trend(setup),
        alt="Lines of scores over time.",
    )

# %%
change = steps.Change(setup) if setup.several else None
page.say(words.change(change, setup))
report.appendix(when=not change)
if change and len(change.rates):
    rates = 100 * change.rates.to_frame("The average unit").T
    ax = steps.plots.over_time(
        rates,
        words.titles[setup.period],
        f"Productivity change (% a {change.per})",
    )
    ax.axhline(0, color="black", lw=1)
    report.figure(
        study,
        "productivity",
        ax,
        words.rates(change),
        alt="The change in productivity, over time.",
    )

# %% [markdown] tags=["aside"]
# ## Findings

# %% tags=["finding"]
facts = steps.Facts(
    scored, gains, noise, both, influence, change, groups, intervals
)
report.findings(words, facts)

# %% [markdown] tags=["method"]
# ## The method
#
# This is data envelopment analysis (DEA), which needs no prices and no agreed weights. We
# follow section 3.1 of Zhang, Xiao and Niu (2022), [DEA and machine learning for
# performance prediction](https://doi.org/10.3390/math10101776), *Mathematics* 10(10), 1776.
#
# The paper's model is Tone's slack-based measure. For each unit it finds the blend of all
# units that leaves the largest *slacks*: the excess $s^-$ in each of its $m$ inputs $x$, the
# shortfall $s^g$ in each good output $y$, and the excess $s^b$ in each bad output $b$. With
# $q$ outputs in all, the score is
#
# $$
# \rho = \min \frac{1 - \frac{1}{m} \sum_i s^-_i / x_i}
# {1 + \frac{1}{q} \left( \sum_r s^g_r / y_r + \sum_r s^b_r / b_r \right)}
# $$
#
# The radial model instead shrinks all inputs by one factor. The directional model raises
# the good outputs and cuts the bad ones by one share, and assumes that cutting pollution
# costs output.

# %% tags=["citation"]
report.method(words, facts)
study.save(given.output_dir, **facts.tables())
