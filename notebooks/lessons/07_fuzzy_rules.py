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

# %% [markdown] tags=["slide"]
# # Predicting costs with fuzzy rules
#
# Ten years of figures become a few if-then rules that can be read aloud. We build them,
# test them against simpler forecasts, and set a budget with a range.

# %% [markdown]
# It is the end of 2015. Turkey's planning ministry has set next year's plan for output and
# emissions, and must budget the labour, capital and energy to go with it. It works from the
# last ten years of figures, and its minister will ask "why that number?". What should it
# budget, and how much room should it leave?
#
# The ministry's story is invented, but [the data](../../book/data.md) is real. We follow
# [*Fuzzy rule based system with feature extraction for environmental governance cost
# prediction*](../../book/references.md), whose own data on Chinese provinces is not
# published. By the end you can:
#
# 1. turn a table into fuzzy rules, and predict with them by hand;
# 2. condense correlated indicators into a few components;
# 3. test a forecast fairly, and give it a range.
#
# **Before you start:** the primers on [fuzzy sets](06_fuzzy_sets.ipynb) and
# [validation](04_validation.ipynb). **Study time:** 90 minutes, with the exercises.

# %% [markdown] tags=["slide-only"]
# ## What should the ministry budget?
#
# It is the end of 2015. Turkey has a plan for next year's output and emissions, and ten
# years of figures. How much labour, capital and energy will it need?
#
# Today we learn to:
#
# 1. turn a table into fuzzy rules;
# 2. condense correlated indicators;
# 3. test a forecast, and give it a range.

# %% [markdown] tags=["notes"]
# The story is invented and the data is real. Ask how the class would forecast without any
# model, and keep their answers on the board: they return as baselines.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm

from support import datasets, page, style
from support import fuzzy_rules as fr
from support.fuzzy_rules import FRBSRegressor, plots
from support.page import maps

# %% [markdown]
# ## Five years, by hand
#
# An invented town has recorded its waste and the cost of treating it for five years. Next
# year it expects 17 thousand tonnes.

# %% tags=["slide"]
town = pd.DataFrame(
    {"waste": [10, 12, 14, 18, 20], "cost": [50, 54, 63, 66, 70]},
    index=pd.RangeIndex(1, 6, name="year"),
)
page.table(
    town,
    "An invented town's waste (thousand tonnes) and cost (million $).",
)

# %% [markdown] tags=["notes"]
# Ask for a guess at the cost of 17 thousand tonnes, and write a few on the board. Most
# people will look at the nearest years, which is what the rules will do.

# %% [markdown]
# ### Give the numbers words
#
# We describe each variable with two labels, Low and High. The smallest value on record is
# wholly Low, the largest is wholly High, and a value in between is partly both. Its
# [membership](../../book/glossary.md#membership) $\mu$ in a label says how much. The
# primer's outer labels stayed at 1 beyond the record. These fade again, as fast as they
# rose.

# %% tags=["slide", "hide-input", "cover"]
waste_labels = fr.Labels.spanning(town[["waste"]].to_numpy(), 2)
cost_labels = fr.Labels.spanning(town[["cost"]].to_numpy(), 2)
top, bottom = plt.subplots(2, figsize=(style.WIDTH, 4.2))[1]
plots.memberships(waste_labels, town["waste"], new=17, ax=top)
plots.memberships(cost_labels, town["cost"], ax=bottom)
top.set_xlabel("Waste (thousand tonnes)")
bottom.set_xlabel("Cost (million $)")
page.figure(
    top,
    "Each label is a triangle. Dots mark the invented town's five years, "
    "on their stronger label, and the dotted line is next year's waste.",
    alt="Two overlapping triangles for waste, and two for cost.",
)

# %% [markdown] tags=["notes"]
# Have the class find year 3, the middle dot, in both panels. Which label fits it better, and
# how well? Between the peaks, the two memberships sum to 1.

# %% [markdown]
# Find year 3, the middle dot. Its waste is High to degree (14 − 10) / (20 − 10) = 0.4, and so
# Low to degree 0.6. Its cost is High to degree (63 − 50) / (70 − 50) = 0.65.
#
# ### Let each year propose a rule
#
# Each year takes the strongest label of each variable (the paper's Eq. 1). So year 3 says: IF
# waste is Low THEN cost is High. Neither label fits it well, and the rule's weight
# records that: 0.6 × 0.65 = 0.39.

# %% [markdown] tags=["slide"]
# **The weight of a rule (Eq. 2).** Year $t$ has inputs $x_i$ (here only waste) and a target
# $y$ (cost). Multiply the strongest membership $\mu_{\max}$ of each; $\prod_i$ is a product
# over the inputs:
#
# $$
# w_t = \mu_{\max}(y^{(t)}) \prod_i \mu_{\max}(x_i^{(t)})
# $$
#
# Of rules that read the same, only the heaviest is kept. It remembers its year's target, as
# its *value*.

# %% [markdown] tags=["notes"]
# The weight says how typical a year is of its own rule. Ask which years must have a weight
# of 1: those at the ends of both scales.

# %% [markdown] tags=["slide-only"]
# ## Each year proposes a rule
#
# - In year 3, waste of 14 is Low to degree (20 − 14) / 10 = 0.6.
# - A cost of 63 is High to degree (63 − 50) / 20 = 0.65.
# - IF waste is Low THEN cost is High, with weight 0.6 × 0.65 = 0.39.
#
# Do the other four years. How many different rules are there?

# %% [markdown] tags=["notes"]
# Give pairs three minutes. There are three different rules, and two of them begin with Low
# waste.

# %%
# Membership in High; that in Low is 1 minus this.
high = (town - town.min()) / (town.max() - town.min())
proposed = high.map(lambda degree: "High" if degree > 0.5 else "Low")
proposed["weight"] = np.maximum(high, 1 - high).prod(axis=1)
proposed["value"] = town["cost"]
kept = proposed.groupby(["waste", "cost"])["weight"].idxmax()
proposed["kept"] = proposed.index.isin(kept)

# %% tags=["slide"]
page.table(proposed, "Five years give three rules.", digits=2)

# %% [markdown] tags=["notes"]
# Years 2 and 4 repeat a heavier rule, and are dropped. Years 1 and 3 contradict each other,
# and the paper keeps both.

# %% [markdown]
# Years 2 and 4, each with weight 0.8 × 0.8 = 0.64, repeat heavier rules and are dropped.
# Years 1 and 3 contradict each other about Low waste, yet the paper keeps both. The
# original [Wang-Mendel method](../../book/glossary.md#wang-mendel-method) keeps just the
# heaviest rule for each IF part.
#
# ### Let the rules vote
#
# Next year's waste of 17 is Low to degree 0.3 and High to degree 0.7. Each rule
# [fires](../../book/glossary.md#firing-strength) as strongly as its IF part holds, and
# votes for its value.

# %% [markdown] tags=["slide"]
# **The prediction (Eq. 10).** Rule $l$ has the value $y^{(l)}$, and fires with strength
# $f_l$, the product of the new year's memberships $\mu_l$ in the labels of its IF part:
#
# $$
# \hat y = \frac{\sum_l f_l \, y^{(l)}}{\sum_l f_l},
# \qquad f_l = \prod_i \mu_l(x_i)
# $$
#
# For a waste of 17, which is 0.3 Low and 0.7 High, the predicted cost is
#
# $$
# \begin{aligned}
# \hat y &= \frac{0.3 \times 50 + 0.3 \times 63 + 0.7 \times 70}{0.3 + 0.3 + 0.7} \\
# &= 63.8
# \end{aligned}
# $$

# %% [markdown] tags=["notes"]
# The weights chose the rules, but play no part in the vote. The strengths sum to 1.3, since
# two rules begin with Low waste.

# %% [markdown]
# The weights chose the rules, but play no part in the vote. The package's `FRBSRegressor`,
# a fuzzy rule-based system, agrees with our 63.8 million dollars. A rule's *share* of the
# vote is its strength over their sum, such as 0.7 / 1.3 = 0.54.

# %%
waste = 17
is_high = np.interp(waste, town["waste"].agg(["min", "max"]), [0, 1])
degrees = {"Low": 1 - is_high, "High": is_high}
strength = proposed.loc[kept, "waste"].map(degrees)
by_hand = np.average(town.loc[kept, "cost"], weights=strength)

# min_variance=None uses the inputs as they are; we return to it below.
town_model = FRBSRegressor(n_labels=2, min_variance=None)
town_model.fit(town[["waste"]], town["cost"])
next_year = pd.DataFrame({"waste": [waste]})
assert np.isclose(town_model.predict(next_year)[0], by_hand), (
    "The package and Eq. 10 by hand agree if both use two labels."
)
town_model.explain(next_year).round(2)

# %% [markdown]
# The town's cost has risen by about 2 million dollars for each thousand tonnes. What will the
# rules predict for 26 thousand tonnes? Guess, then move the slider.

# %% [markdown] tags=["slide-only"]
# ## What if the town grows?
#
# Its cost has risen by about 2 million dollars for each thousand tonnes, and reached 70 at 20
# thousand tonnes.
#
# What will the rules predict for 26 thousand tonnes?

# %% [markdown] tags=["notes"]
# Take guesses by a show of hands: under 70, exactly 70, or over 80. Do not give the answer
# before the slider does.


# %% tags=["slide", "hide-input"]
def draw_vote(waste):
    votes = town_model.explain(pd.DataFrame({"waste": [waste]}))
    cost, ax = votes["share"] @ votes["value"], style.axes(height=3.4)
    ax.plot(town["waste"], town["cost"], "ko", label="past years")
    ax.hlines(votes["value"], 9, 29, lw=12 * votes["share"], alpha=0.4)
    ax.plot(waste, cost, "D", c=style.RED, label=f"predicted: {cost:.1f}")
    ax.set(xlabel="Waste (thousand tonnes)", ylabel="Cost (million $)")
    ax.set(xlim=(9, 29), ylim=(46, 86), xticks=range(10, 29, 2))
    ax.legend(loc="upper left")
    return ax


page.slider(
    draw_vote,
    [10, 12, 14, 16, 17, 18, 20, 22, 24, 26, 28],
    "Next year's waste",
    "Each band is a rule's value in the invented town. The thicker it is, "
    "the greater the rule's share of the vote.",
    start=17,
    alt="Cost against waste, with a band for each rule that fires.",
)

# %% [markdown] tags=["notes"]
# Collect guesses first; the trend suggests 82. From 20 on only one rule fires, so the
# prediction stays at 70. A weighted mean cannot exceed its largest value.

# %% [markdown]
# The trend suggests 82, but the rules stop at 70. A weighted mean can never exceed its
# largest value. Remember this ceiling: the rules cannot
# [extrapolate](../../book/glossary.md#extrapolation).

# %% tags=["guard"]
assert np.allclose(proposed["weight"], [1, 0.64, 0.39, 0.64, 1])
assert round(town_model.explain(next_year)["share"].max(), 2) == 0.54
assert sorted(kept) == [1, 3, 5] and round(by_hand, 1) == 63.8
assert np.allclose(
    town_model.predict(pd.DataFrame({"waste": [20, 26]})), 70
)

# %% [markdown]
# ## The countries
#
# Like the paper, we treat what an economy uses as its cost: labour (million people),
# capital (billion 2011 US dollars) and energy (terawatt-hours, TWh). We predict each from
# seven *indicators*, which play the part of the town's waste: GDP (billion dollars),
# population (million) and five kinds of emission (million tonnes of CO₂ equivalent). The
# data starts in 1990. We summarise its last eleven years, as the paper's Table 1 does.

# %%
world = datasets.load("world_panel").set_index(["country", "year"])
world[["gdp", "capital"]] /= 1000  # millions to billions
gases = ["co2", "oil_co2", "methane", "nitrous_oxide", "greenhouse_gases"]
drivers = ["gdp", "population", *gases]
costs = ["labour", "capital", "energy"]

recent = world.query("year >= 2006")[drivers + costs]
summary = recent.agg(["max", "min", "mean", "std"]).T
page.table(summary, "75 countries, from 2006 to 2016.", digits=1)

# %% [markdown]
# Every standard deviation is over twice its mean, because a few giants dwarf the rest. Energy
# runs from 28 TWh in North Macedonia to 35,000 in China. On one shared scale nearly everyone
# would be Low, so each country gets its own rules. (Greenhouse gases can be negative, as they
# count what land and forests absorb.)
#
# Here are the ten years that Turkey's ministry will learn from.

# %%
turkey = world.loc["Turkey"].loc[2006:2015]
X = turkey[drivers]
relative = (
    100 * turkey[drivers + costs] / turkey.loc[2006, drivers + costs]
)

# %% tags=["slide", "hide-input"]
ax = style.axes(height=3.4)
names = {"gdp": "GDP", "co2": "CO₂", "methane": "methane"}
others = ax.plot(
    relative[drivers].drop(columns=[*names]), c="#C4C8CC", lw=1
)
others[0].set_label("other indicators")
for (column, name), line in zip(
    names.items(), style.LINES[1:], strict=True
):
    ax.plot(relative[column], line, label=name)
ax.plot(relative["energy"], "o-", color="black", label="energy")
ax.set(xlabel="Year", ylabel="Index (2006 = 100)")
ax.legend()
page.figure(
    ax,
    "Turkey's energy use and its indicators rise together. Only methane "
    "goes its own way.",
    alt="Eight lines that rise from 2006 to 2015. Methane falls at the end.",
)

# %% [markdown] tags=["notes"]
# Ask how many different stories these seven indicators tell. Point out methane's fall in
# 2015: it will get a component of its own.

# %% tags=["guard"]
assert (
    len(recent) == 75 * 11
    and (summary["std"] > 2 * summary["mean"]).all()
)
assert recent["energy"].idxmin()[0] == "North Macedonia"
assert recent["energy"].idxmax()[0] == "China"
assert round(recent["energy"].min()) == 28
assert round(recent["energy"].max(), -3) == 35000
assert (recent["energy"] < recent["energy"].max() / 2).mean() > 0.95
assert summary.at["greenhouse_gases", "min"] < 0
assert list(X.columns[X.corrwith(turkey["energy"]) < 0.8]) == ["methane"]
assert X.at[2015, "methane"] < 0.92 * X.at[2014, "methane"]

# %% [markdown]
# ## Many indicators, few components
#
# With two labels, seven indicators allow $2^7 = 128$ different IF parts, and ten years can
# fill ten at most. But these indicators tell much the same story, so a few
# [principal components](../../book/glossary.md#principal-component) can stand in for all.
# This is the "feature extraction" of the paper's title.
#
# A component is a weighted sum of the indicators. The first is the mix that varies most
# from year to year, and each later one catches as much as it can of what is left. NumPy
# finds the mixes as the *eigenvectors* of the table of correlations; we need only read
# them.

# %% [markdown] tags=["slide"]
# **The components (Eq. 4–9).** Standardise each indicator $x_k$, by its mean $\bar x_k$ and
# standard deviation $s_k$. Multiply it by its [loading](../../book/glossary.md#loading)
# $u_{j,k}$, its entry in eigenvector $j$. The sum is the year's *score* on component $j$:
#
# $$
# z_j = \sum_k u_{j,k} \, \frac{x_k - \bar x_k}{s_k}.
# $$
#
# The variance of these scores is the [eigenvalue](../../book/glossary.md#eigenvalue)
# $\lambda_j$. We keep the fewest components whose eigenvalues make up 90% of the total.

# %% [markdown] tags=["notes"]
# Seven indicators allow 128 IF parts, and we have ten years to fill them. For Turkey, PC1
# holds 81% of the variance and PC2 another 13%, so two components and four IF parts will
# do.

# %%
standard = (X - X.mean()) / X.std(ddof=0)
variances, vectors = np.linalg.eigh(standard.corr())
variances, vectors = variances[::-1], vectors[:, ::-1]  # largest first
enough = 0.9
eigen = fr.eigen_table(variances, min_variance=enough)
page.table(eigen, "Turkey's eigenvalues, as in the paper's Table 2.")

# %% [markdown]
# Each standardised indicator has a variance of 1, so the eigenvalues add up to 7. The first
# component, PC1, has 5.69: it varies as much as nearly six indicators, and contributes
# 5.69 / 7 = 81%. PC2 adds 13%, which takes the cumulative share past our 90%, so we keep two.
# The other five hold only 6% between them.
#
# The package finds the same scores, apart from their arbitrary sign, and builds rules on
# them as we did on the town's waste.

# %%
model = FRBSRegressor(n_labels=2, min_variance=enough)
model.fit(X, turkey["energy"])
scores = standard @ vectors[:, eigen["kept"]]
assert np.allclose(abs(model.scores(X)), abs(scores)), (
    "The package's scores should equal those of Eq. 9, but for sign."
)
model.loadings_.assign(standardised_2015=standard.loc[2015]).round(2)

# %% [markdown]
# To score 2015 on PC1, multiply the first column by the last, and add: 0.41 × 1.79 + 0.42 ×
# 1.69 + … ≈ 4.0.
#
# Every indicator raises PC1, so we can read it as the size of the economy. PC2 is mostly
# methane, set against CO₂ from oil. The components never look at energy, so nothing
# promises that PC2 matters to it.
#
# ## Turkey's four rules

# %% [markdown] tags=["slide-only"]
# ## Two components stand in for seven indicators
#
# - **PC1**, with 81% of the variance, is the size of Turkey's economy.
# - **PC2**, with 13%, is mostly methane.
#
# Ten years now propose rules for energy. How many different IF parts can there be?

# %% [markdown] tags=["notes"]
# The names are our reading of the loadings, and no part of the method. Two components with
# two labels each allow four IF parts, where we had 128.

# %% [markdown] tags=["slide-only"]
# ## Turkey's four rules
#
# Two components with two labels each allow four IF parts. Ten years merge into
# four rules.
#
# As you read them, ask which component decides whether energy is Low or High.

# %% [markdown] tags=["notes"]
# Remind the class that the steps are the town's, with two scores in place of waste. Ask why
# four IF parts could give more than four rules: the paper keeps contradictions.

# %% tags=["slide"]
page.table(
    model.rules_,
    "The kept rules, with their values in TWh and the years that proposed them.",
    digits=2,
)

# %% [markdown] tags=["notes"]
# Have someone read a rule aloud, as if to the minister. PC1 alone decides the label of
# energy, and PC2 changes only the value.

# %% [markdown]
# Ten years have merged into four rules, and the minister can read them: when the economy is
# small, energy is Low, and when it is large, High. PC2 changes only the value. The rule from
# 2015 has weight 1, because that year was the most extreme on PC1, PC2 and energy alike.
#
# Now we ask about 2016. Its true indicators stand in for the plan, as if the plan were kept
# exactly.

# %%
plan = world.loc["Turkey"].loc[[2016], drivers]
model.scores(pd.concat([X, plan])).round(1).T

# %% [markdown]
# On PC1 the labels peak at −3.5 and 4.0, which are 7.5 apart. The plan scores 6.0, so it is
# not Low at all, and even High has faded to 1 − 2.0 / 7.5 = 0.73. On PC2 the peaks are −1.9
# and 1.1, so its −1.7 is High to degree 0.2 / 3.0 = 0.07, and Low to degree 0.93.

# %%
votes = model.explain(plan)
page.table(
    votes, "The rules that fire in 2016, with their values in TWh."
)

# %% [markdown]
# Each strength is a product, such as 0.73 × 0.93 for R4. Weighted by their shares, the
# rules predict 0.934 × 1,595.5 + 0.066 × 1,458.3, or about 1,587 TWh.
#
# That is *less* than in 2015, for a larger economy. Turkey in fact used 1,682 TWh. Like the
# town, it has outgrown its rules.

# %% [markdown] tags=["slide-only"]
# ## The rules forecast 2016
#
# The plan is for the largest economy yet. Two rules fire, and share the vote:
#
# $$
# 0.934 \times 1595.5 + 0.066 \times 1458.3 \approx 1587 \text{ TWh}
# $$
#
# That is less than in 2015. Turkey in fact used 1,682.
#
# These **level rules** predict the cost itself. Where else in the world will they fall short?

# %% [markdown] tags=["notes"]
# Ask how a larger economy can get a smaller forecast. The vote is a mean of 2015 and a
# lower year, so it cannot reach even 2015.

# %% tags=["guard"]
assert np.isclose(variances.sum(), 7) and round(variances[0], 2) == 5.69
assert eigen["contribution"][:2].round(2).tolist() == [0.81, 0.13]
assert eigen["kept"].sum() == 2
assert round(eigen["contribution"][2:].sum(), 2) == 0.06
pc1, pc2 = (model.loadings_[name] for name in ["PC1", "PC2"])
assert (pc1 > 0).all() and (pc2.idxmax(), pc2.idxmin()) == (
    "methane",
    "oil_co2",
)
assert pc2["methane"] ** 2 > 0.5 and len(model.rules_) == 4
assert model.rules_["if PC1"].equals(model.rules_["then energy"])
assert np.isclose(model.rules_.set_index("source").at[2015, "weight"], 1)
assert round(model.scores(plan).at[2016, "PC1"], 1) == 6.0
assert model.scores(X)["PC1"].agg(["min", "max"]).round(1).tolist() == [
    -3.5,
    4,
]
assert pc1[:2].round(2).tolist() == [0.41, 0.42]
assert standard.loc[2015][:2].round(2).tolist() == [1.79, 1.69]
assert round(pc1 @ standard.loc[2015], 1) == 4.0
second = model.scores(X)["PC2"]
assert np.allclose([second.min(), second.max()], [-1.9, 1.1], atol=0.05)
assert round(model.scores(plan).at[2016, "PC2"], 1) == -1.7
assert world.index.get_level_values("year").min() == 1990
assert round(votes["strength"].sum(), 2) == 0.73
assert votes["share"].round(3).tolist() == [0.934, 0.066]
assert votes["value"].round(1).tolist() == [1595.5, 1458.3]
assert round(model.predict(plan)[0]) == 1587 < turkey.at[2015, "energy"]
assert round(world.at[("Turkey", 2016), "energy"]) == 1682

# %% [markdown]
# ## Do the rules work elsewhere?
#
# These rules predict the amount itself, its *level*, so we call them **level rules**. With
# `fr.backtest` we fit them to each country's ten years, and predict 2016. The paper's
# rivals are the [grey model](../../book/glossary.md#grey-model) GM(1,1), an exponential
# curve through the cost's past, and [ANFIS](../../book/glossary.md#anfis), a small neural
# network of fuzzy rules. We add the **last value**, which says that nothing will change.

# %%
panel = fr.Panel(
    world.reset_index(),
    unit="country",
    period="year",
    indicators=drivers,
    targets=costs,
)
rivals = ["level rules", "GM(1,1)", "ANFIS", "last value"]
final = fr.backtest(panel, methods=rivals, n_periods=1)

chosen = final.query("method == 'level rules' and target == 'energy'")
energy = chosen.set_index("unit")[["actual", "predicted"]]
energy["error"] = 100 * (energy["predicted"] / energy["actual"] - 1)

# %% tags=["slide", "hide-input"]
pair = plt.subplots(2, figsize=(style.WIDTH, 5.6))[1]
for ax, column in zip(pair, ["actual", "predicted"], strict=True):
    maps.world(energy[column], ax=ax, norm=LogNorm(25, 40000))
    ax.set_title(column.capitalize())
bar = ax.figure.colorbar(
    ax.collections[0], ax=pair, shrink=0.6, format="{x:,.0f}"
)
bar.set_label("Energy use in 2016 (TWh)")
page.figure(
    ax,
    "Actual and predicted energy use, drawn as in the paper's Figs. 4–5. Can "
    "you find a difference? Grey countries are not in the data.",
    alt="Two world maps that look the same.",
)

# %% [markdown] tags=["notes"]
# Let the class hunt for a difference, and ask whether they would now trust the rules. The
# colours span a thousandfold range, so even a large error hardly shows.

# %% [markdown]
# It looks like a triumph. But the colours span a thousandfold range, so even a large error
# hardly shifts them. Let us map the error itself.

# %% tags=["slide", "hide-input"]
label = "Predicted minus actual energy use in 2016 (% of actual)"
ax = maps.world(energy["error"], label, cmap="RdYlBu", vmin=-25, vmax=25)
ax.collections[0].set_cmap(plt.cm.RdYlBu.with_extremes(bad="darkgrey"))
page.figure(
    ax,
    "The same predictions are too low (red) across southern Asia, and too high "
    "(blue) in Ukraine and Venezuela. Yellow is accurate; grey has no data.",
    alt="A world map of errors, reddest in Vietnam, Sri Lanka and India.",
)

# %% [markdown] tags=["notes"]
# The rules miss Vietnam by 23%. All 28 countries that set a record in 2016 are predicted
# too low. Ukraine and Venezuela were shrinking, and their rules remember larger years.

# %%
history = world["energy"].unstack().loc[:, 2006:2015]
energy["new high"] = energy["actual"] > history.max(axis=1)
energy.sort_values("error").iloc[[0, 1, 2, -2, -1]].round(1)

# %% [markdown]
# Vietnam is 23% too low and India 15%. Both set a record in 2016, as did 26 other
# countries, and the ceiling makes every one of them too low. Ukraine and Venezuela were
# shrinking, and their rules remember larger years. These errors follow the trend, so they
# will not average out.
#
# The paper scores its methods by the correlation R, the mean absolute percentage error
# ([MAPE](../../book/glossary.md#mape)) and the mean absolute error
# ([MAE](../../book/glossary.md#mae)). For $n$ predictions $\hat y$ of actual values $y$,
# with bars for means, these are its Eq. 11–13:
#
# $$
# R = \frac{\sum (\hat y - \bar{\hat y})(y - \bar y)}
# {\sqrt{\sum (\hat y - \bar{\hat y})^2 \sum (y - \bar y)^2}}
# $$
#
# $$
# \text{MAPE} = \frac{100}{n} \sum \frac{|\hat y - y|}{y}
# $$
#
# $$
# \text{MAE} = \frac{1}{n} \sum |\hat y - y|
# $$

# %% [markdown] tags=["slide-only"]
# ## Can the rules beat "nothing will change"?
#
# Their rivals are **GM(1,1)**, an exponential curve; **ANFIS**, a small neural network; and
# the **last value**.
#
# - **MAE** is the mean absolute error.
# - **MAPE** is the mean absolute percentage error.
# - **R** is the correlation of predicted with actual values.

# %% [markdown] tags=["notes"]
# Take a vote before you show the table. Ask which of the three scores the largest countries
# will dominate: MAE, and R.

# %% tags=["slide"]
accuracy = fr.score_table(final)
page.table(
    accuracy.loc["energy"],
    "Energy use in 2016 over 75 countries. MAE is in TWh, and MAPE in per cent.",
)

# %% [markdown] tags=["notes"]
# Read R first, then MAPE. The rules beat the paper's two rivals on energy's MAPE, but lose
# to the last value. Our ANFIS is untuned, and ten years may be too few for it.

# %% [markdown]
# By MAPE the rules edge past GM(1,1) and easily beat ANFIS, which we did not tune, and for
# which ten years may be too few. By MAE, in which the giants count most, GM(1,1) is
# ahead, as it is on capital.
#
# The last value beats all three. It misses by 3.1% against the rules' 4.9%, and beats the
# rules on labour and capital too. Their R of 0.998 shows only that they can tell China from
# Iceland.

# %% tags=["guard"]
worst = energy.sort_values("error")
assert list(worst.index[:3]) == ["Vietnam", "Sri Lanka", "India"]
assert list(worst.index[-2:]) == ["Venezuela", "Ukraine"]
assert worst.loc[["Vietnam", "India"], "error"].round().tolist() == [
    -23,
    -15,
]
assert worst["new high"][:3].all() and worst["new high"].sum() == 28
assert (worst.loc[worst["new high"], "error"] < 0).all()
falling = history.loc[["Ukraine", "Venezuela"]]
assert (falling[2015] < falling[2013]).all()
assert (
    worst["actual"][-2:] < falling.mean(axis=1)[worst.index[-2:]]
).all()
assert 800 < energy["actual"].max() / energy["actual"].min() < 1500
assert np.allclose(
    accuracy.loc[("energy", "level rules"), ["R", "MAPE", "MAE"]],
    [
        energy["predicted"].corr(energy["actual"]),
        energy["error"].abs().mean(),
        (energy["predicted"] - energy["actual"]).abs().mean(),
    ],
)
mape = accuracy["MAPE"].unstack(0)
assert mape["energy"][["level rules", "last value"]].round(
    1
).tolist() == [4.9, 3.1]
assert (
    0
    < mape.at["GM(1,1)", "energy"] - mape.at["level rules", "energy"]
    < 0.5
)
assert mape.at["ANFIS", "energy"] > 2 * mape.at["level rules", "energy"]
mae = accuracy.loc["energy", "MAE"]
assert mae["GM(1,1)"] < mae["level rules"]
assert mape.at["GM(1,1)", "capital"] < mape.at["level rules", "capital"]
assert mae.idxmin() == mape["energy"].idxmin() == "last value"
assert (mape.loc["last value"] < mape.loc["level rules"]).all()
assert round(accuracy.at[("energy", "level rules"), "R"], 3) == 0.998

# %% [markdown]
# ## One year can be luck
#
# To test more years, the paper leaves out each in turn, and predicts it from the other ten.
# The table gives the level rules' MAPE over the countries, for each year left out.

# %%
left_out = fr.losses(fr.leave_one_out(panel))  # `loss` is the error in %
by_year = left_out.pivot_table("loss", "target", "period")
by_year.round(1)

# %% tags=["slide", "hide-input"]
titles = ["Labour (million)", "Capital ($ billion)", "Energy (TWh)"]
trio = plt.subplots(1, 3, figsize=(style.WIDTH, 2.8))[1]
for ax, cost, title in zip(trio, costs, titles, strict=True):
    pairs = left_out[left_out["target"] == cost]
    ax.loglog(pairs["actual"], pairs["predicted"], ".", alpha=0.5, mew=0)
    ends = pairs["actual"].agg(["min", "max"])
    ax.plot(ends, ends, color="black", lw=0.6)
    ax.set(xlabel="Actual", box_aspect=1)
    ax.set_title(title, size=10)
trio[0].set_ylabel("Predicted")
page.figure(
    ax,
    "Each of 75 countries in each of 11 years, predicted from its other ten, "
    "as for the paper's Figs. 6–8. The scales are logarithmic.",
    alt="Three plots of predicted against actual costs, with all dots near "
    "the diagonal.",
)

# %% [markdown] tags=["notes"]
# Ask for two reasons to distrust this picture. Size hides the errors again. And a year in the
# middle is predicted with the help of later ones, which no forecaster has.

# %% [markdown]
# Again the picture flatters, and the table tells more. Capital is missed by about 2% in
# 2012, but by 9% in 2006 and 8% in 2016. A middle year has neighbours on both sides, so its
# capital seldom lies outside the others' range. But our ministry never has later years
# to learn from.
#
# It needs a [back-test](../../book/glossary.md#back-test), which predicts each year from
# the ten before it: 2006 from 1996–2005, and so on. And it needs rules that can follow a
# trend.
#
# ## Rules that can follow a trend

# %% [markdown] tags=["slide-only"]
# ## What else could we predict?
#
# Like the town, Turkey has outgrown its rules: their vote cannot leave the
# range of the past.
#
# What could we predict in place of the level, that seldom sets a record?

# %% [markdown] tags=["notes"]
# Wait for someone to say the change, or the growth rate. Turkey's energy often sets a
# record, but its growth stays among familiar values.

# %% [markdown] tags=["slide"]
# **Growth rules, which go beyond the paper.** A level keeps setting records, but its growth
# rate seldom does. So we fit the same rules from the indicators' growth to the cost's growth
# $g_t$ in year $t$, and build on the last known cost $y_t$:
#
# $$
# g_t = \ln \frac{y_t}{y_{t-1}}, \qquad \hat y_{t+1} = y_t \, e^{\hat g_{t+1}}
# $$

# %% [markdown] tags=["notes"]
# The rules are as before, and only their columns change. For Turkey they vote for growth of
# 0.0385, which gives 1,658 TWh against the true 1,682.

# %% [markdown]
# Turkey's energy went from 1,458 to 1,596 TWh in 2015, so $g = \ln(1596 / 1458) = 0.09$, or
# roughly 9%. An indicator may be zero or negative, so we measure its growth without
# logarithms: its change, over the mean size of the two values.

# %%
path = pd.concat([X, plan])
change = path.diff() / path.abs().rolling(2).mean()
growth = np.log(turkey["energy"]).diff().dropna()

growth_model = FRBSRegressor().fit(change.loc[growth.index], growth)
rate = growth_model.predict(change.loc[[2016]])[0]
grown = turkey.at[2015, "energy"] * np.exp(rate)
fired = growth_model.explain(change.loc[[2016]])["share"]
voters = growth_model.rules_.join(fired, how="inner")
page.table(
    voters.drop(columns="weight"),
    "The growth rules that fire in 2016. Each value is its source year's growth.",
)

# %% [markdown]
# Growth rates agree less than levels do, so they need four components, and the rules are
# harder to read. Six fire. R5 and R7 share their IF part and disagree after THEN, as the
# town's rules did. The vote is 0.0385, so they predict
# $1595.5 \times e^{0.0385} = 1658$ TWh. That is a new record, and much nearer to
# the true 1,682. But one country in one year proves little.
#
# Rules that follow a trend deserve rivals that do. **Drift** adds the average past change
# to the last value, and **last growth** repeats the latest growth rate. Neither needs a
# plan. After 100 and then 110, drift says 120, and last growth says 110 × 110 / 100 = 121.

# %%
baselines = ["last value", "drift", "last growth"]
methods = [*baselines, "level rules", "growth rules"]
tested = fr.backtest(panel, methods=methods, n_periods=11)
keys = ["target", "unit", "period"]
forecasts = tested.pivot(index=keys, columns="method", values="predicted")
actual = tested.groupby(keys)["actual"].first()

for_turkey = forecasts.loc["energy", "Turkey", 2016]
for_turkey.round()

# %% [markdown]
# The ministry must choose before 2016, so we score only the earlier years.

# %% [markdown] tags=["slide-only"]
# ## Which would you back?
#
# A **back-test** predicts each year from the ten before it. The rules, which are given the
# plan, face:
#
# - **last value**: nothing changes;
# - **drift**: add the average past change;
# - **last growth**: repeat the latest growth rate.
#
# Vote for labour, capital and energy.

# %% [markdown] tags=["notes"]
# Return to the forecasts that the class proposed at the start, and match them to these
# baselines. Point out that the rules are told the true indicators, which favours them.

# %%
errors = 100 * (forecasts.div(actual, axis=0) - 1).abs()
earlier = errors.query("period < 2016")
record = earlier.groupby("target").mean().loc[costs]

# %% tags=["slide"]
page.table(
    record[methods].T,
    "MAPE (%) over 75 countries, from 2006 to 2015.",
    digits=2,
)

# %% [markdown] tags=["notes"]
# Growth rules repair the lag, but no more. They tie with drift on labour and energy, and
# lose to last growth on capital, a stock whose growth changes slowly.

# %% [markdown]
# The level rules come last on every cost. They miss capital by 7.4%, where the same ten
# years averaged only 4.5% when left out in turn. Growth rules miss it by 1.1%.
#
# Yet they only tie with drift on labour and energy, and on capital last growth wins, with
# 0.64%. Capital is a stock, built over decades, so one year's growth is much like the next.
# Even told the true indicators, the rules gain almost nothing on the best baseline.

# %% tags=["guard"]
assert by_year.loc["capital", [2012, 2006, 2016]].round().tolist() == [
    2,
    9,
    8,
]
assert (
    len(left_out) == 3 * 75 * 11
    and round(by_year.loc["capital", :2015].mean(), 1) == 4.5
)
assert round(growth[2015], 2) == 0.09 and round(rate, 4) == 0.0385
assert turkey["energy"][-2:].round().tolist() == [1458, 1596]
assert len(voters) == 6 and voters.filter(like="if PC").shape[1] == 4
twins = voters.loc[["R5", "R7"]]
assert (twins.filter(like="if PC").nunique() == 1).all()
assert twins["then energy"].nunique() == 2
assert np.allclose(voters["value"], growth[voters["source"]])
assert round(record.at["capital", "last growth"], 2) == 0.64
assert (
    record[baselines].min(axis=1) - record["growth rules"]
).max() < 0.06
assert np.isclose(for_turkey["growth rules"], grown)
assert round(grown) == 1658 > turkey["energy"].max()
assert (record.idxmax(axis=1) == "level rules").all()
ours = record.loc["capital", ["level rules", "growth rules"]]
assert ours.round(1).tolist() == [7.4, 1.1]
assert (record["growth rules"] - record["drift"]).drop(
    "capital"
).abs().max() < 0.06
stock = world["capital"].unstack().loc[:, 2006:2016].rank(axis=1)
assert stock[2012].isin([1, 11]).mean() < 0.1
assert stock[[2006, 2016]].isin([1, 11]).mean().min() > 0.8
for cost in costs:
    level = world[cost].unstack(0)
    highs = [
        (x > x.shift().rolling(9).max()).loc[2006:2015].mean(axis=None)
        for x in (level, np.log(level).diff())
    ]
    assert highs[0] > 0.4 and highs[1] < highs[0] / 4
building = np.log(world["capital"].unstack(0).loc[2004:2015]).diff()
assert building.stack().corr(building.shift().stack()) > 0.85

# %% [markdown]
# ## The budget
#
# For each cost we take the method with the best record. For its range, we find the margin
# that 80% of that method's past errors stayed within. For energy it is 5.75%. An error is a
# share of the *actual* value, so we divide: the range runs from 1,658 / 1.0575 to 1,658 /
# 0.9425.

# %%
budget = {}
for cost, method in record.idxmin(axis=1).items():
    margin = earlier.loc[cost, method].quantile(0.8)
    forecast = forecasts.at[(cost, "Turkey", 2016), method]
    in_2016 = errors.query("period == 2016").loc[cost, method]
    budget[cost] = {
        "method": method,
        "margin %": margin,
        "forecast": forecast,
        "low": forecast / (1 + margin / 100),
        "high": forecast / (1 - margin / 100),
        "actual": actual[cost, "Turkey", 2016],
        "countries held": (in_2016 <= margin).sum(),
    }
budget = pd.DataFrame.from_dict(budget, orient="index")
budget.round(2)

# %% tags=["slide", "hide-input"]
ax, own = style.axes(height=3.4), ("energy", "Turkey")
ax.plot(actual[own], "o-", color="black", label="actual")
ax.plot(forecasts["level rules"][own], "s--", label="level rules")
ax.plot(forecasts["growth rules"][own], "^:", label="growth rules")
ends = budget.loc["energy", ["low", "high"]]
ax.vlines(2016, *ends, style.ORANGE, lw=12, alpha=0.3, label="80% range")
ax.set(xlabel="Year predicted", ylabel="Energy (TWh)")
ax.legend()
page.figure(
    ax,
    "Turkey's energy, each year predicted from earlier ones. The level rules "
    "lag behind, and the growth rules miss on both sides.",
    alt="Actual energy and two predictions over time, with a range in 2016.",
)

# %% [markdown] tags=["notes"]
# For each cost we take the method with the best record. The range is the margin that 80% of
# that method's earlier errors stayed within, over all countries.

# %% [markdown] tags=["slide"]
# **The ministry should budget for**
#
# - **26.0 million workers**, most likely between 25.3 and 26.7;
# - **capital of 6,240 billion dollars**, between 6,180 and 6,290;
# - **1,660 TWh of energy**, between 1,570 and 1,760.
#
# Why that number? Labour adds its usual yearly gain, and capital grows as it did last year.
# Energy grows by a weighted mean of six past years' rates.

# %% [markdown] tags=["notes"]
# All three ranges held for Turkey in 2016. Ask what would change the advice: a plan that
# breaks with the past, or a cost of running short that calls for more than an 80% range.

# %% [markdown]
# All three ranges held for Turkey. The last column counts the countries where such a range
# held in 2016, and 80% would be 60 of the 75. That is encouraging, though we had looked at
# 2016 before we chose our contenders.
#
# The margin is shared by all countries, and Turkey's own energy forecast missed by more in
# four of the ten earlier years. If running short is costly, the ministry should leave more
# room. And if it doubts that its plan will be kept, drift gives nearly the same energy,
# 1,650 TWh, with no plan at all.

# %% tags=["guard"]
assert budget["method"].tolist() == [
    "drift",
    "last growth",
    "growth rules",
]
ranges = budget[["forecast", "low", "high"]]
assert ranges.loc["labour"].round(1).tolist() == [26.0, 25.3, 26.7]
assert ranges.loc["capital"].round(-1).tolist() == [6240, 6180, 6290]
assert ranges.loc["energy"].round(-1).tolist() == [1660, 1570, 1760]
assert round(budget.at["energy", "forecast"]) == 1658
assert budget["actual"].between(budget["low"], budget["high"]).all()
assert abs(budget.at["energy", "margin %"] - 5.75) < 0.01
assert budget["countries held"].between(54, 68).all()
misses = earlier.loc["energy", "growth rules"]
assert (misses["Turkey"] > misses.quantile(0.8)).sum() == 4
gaps = forecasts.sub(actual, axis=0).loc["energy"].loc["Turkey"]
assert (gaps["level rules"] < 0).sum() >= 10
assert 3 <= (gaps["growth rules"] < 0).sum() <= 8
assert (
    round(forecasts.at[("energy", "Turkey", 2016), "drift"], -1) == 1650
)

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Components condense correlated indicators, so that a few years can supply the rules.
# - Each year proposes a rule, and a prediction is a vote among the rules that fire.
# - That vote cannot leave the range of the past. For a trend, fit growth rates.
# - Where sizes differ widely, maps and R flatter. Look at errors, beside a baseline's.
# - Test on the past alone, and let those errors set the range.

# %% [markdown] tags=["notes"]
# Ask each student for one sentence to the minister on why that number. Stress the last two
# points, which hold for any forecast.

# %% [markdown]
# ## Exercises
#
# ### Exercise 1: calculate (10 minutes)
#
# Our town starts recycling, and expects only 12 thousand tonnes of waste, as in year 2. By
# its three rules and Eq. 10, what is the cost, in million dollars to one decimal?

# %% tags=["solution"]
answer_1 = (0.8 * 50 + 0.8 * 63 + 0.2 * 70) / (0.8 + 0.8 + 0.2)
answer_1

# %% [markdown] tags=["solution"]
# The rules predict **58.0 million dollars**, though the same waste cost 54 in year 2. That
# year was merged away, and year 3's rule votes as loudly as year 1's, in spite of its low
# weight.

# %%
page.check(
    answer_1,
    key="55d58fdc",
    hint="Two rules begin with Low waste. Divide by the sum of all three "
    "strengths, which is more than 1.",
    digits=1,
)

# %% [markdown]
# ### Exercise 2: modify (15 minutes, needs the notebook)
#
# Would finer labels help? Refit Turkey's energy with five labels, and predict from `plan`.
# What is the prediction, to the nearest TWh?

# %% tags=["solution"]
finer = FRBSRegressor(n_labels=5).fit(X, turkey["energy"])
answer_2 = finer.predict(plan)[0]
finer.predict_table(plan)

# %% [markdown] tags=["solution"]
# It is **1,596 TWh**, the energy of 2015. The peaks on PC1 are now 7.5 / 4 = 1.9 apart, and the
# plan lies 2.0 beyond the last. Every label has faded, so no rule fires and Eq. 10 is 0/0.
# The package flags this, and uses the nearest rule. No number of labels lifts the ceiling.

# %%
page.check(
    answer_2,
    key="a19fbf8b",
    hint="Set `n_labels`, fit to `X`, and call `predict`.",
    digits=0,
)

# %% [markdown]
# ### Exercise 3: judge (10 minutes)
#
# Japan's planners want to copy Turkey, and forecast labour by drift. In Japan's own ten
# years of the back-test, drift missed by 0.53% on average, and last growth by 0.45%. From
# year to year, the gap between their errors had a standard deviation of 0.66 points. What
# does this record show?

# %% tags=["solution"]
standard_error = 0.66 / np.sqrt(10)
lead = 0.53 - 0.45
clear = lead > 2 * standard_error
answer_3 = "last growth is better" if clear else "either will do"
answer_3

# %% [markdown] tags=["solution"]
# **Either will do**. A mean of ten gaps varies by about 0.66 / √10 = 0.21 points, which is
# more than the lead of 0.08. Japan's workforce has hardly moved: even the last value scores
# 0.49%, and beats both kinds of rules.

# %%
page.check(
    answer_3,
    key="7526d060",
    hint="Luck moves a mean of ten gaps by their standard deviation over √10.",
    options=[
        "drift is better",
        "last growth is better",
        "either will do",
    ],
)

# %% tags=["guard"]
assert np.isclose(town_model.predict(town[["waste"]])[1], 58)
five = (
    FRBSRegressor(n_labels=5).fit(X, turkey["energy"]).predict_table(plan)
)
assert five.at[2016, "no_rule_fired"]
assert (
    round(five.at[2016, "predicted"])
    == round(turkey.at[2015, "energy"])
    == 1596
)
japanese = earlier.loc["labour"].loc["Japan"]
two = japanese[["last growth", "drift"]]
assert two.mean().round(2).tolist() == [0.45, 0.53]
spread = (two["drift"] - two["last growth"]).std()
assert len(two) == 10 and round(spread, 2) == 0.66
assert round(spread / np.sqrt(10), 2) == 0.21 > np.ptp(two.mean())
assert round(japanese["last value"].mean(), 2) == 0.49
assert japanese.filter(like="rules").mean().min() > 0.53
workers = world.loc["Japan", "labour"].loc[2005:2015]
assert workers.max() / workers.min() < 1.04

# %% [markdown]
# ## Quiz

# %% [markdown] tags=["slide"]
# **Question 1.** A town's cost has risen every year, and now stands at 70. Every
# indicator doubles. What can level rules predict?
#
# - (a) About 140.
# - (b) A little over 70.
# - (c) 70 at most.

# %% [markdown] tags=["solution"]
# - (a) That needs a slope, and rules only remember values.
# - (b) Even a little is too much: no rule has a value above 70.
# - **(c)** Eq. 10 is a weighted mean of past costs, and no strength is negative.

# %% [markdown] tags=["slide"]
# **Question 2.** We convert one indicator from tonnes to kilograms. What happens to the
# components?
#
# - (a) Nothing.
# - (b) That indicator takes over PC1.
# - (c) We need more of them to reach 90%.

# %% [markdown] tags=["solution"]
# - **(a)** Each indicator is divided by its standard deviation, so its unit cancels.
# - (b) It could, if we had not standardised the indicators.
# - (c) The correlations are unchanged, and so are the eigenvalues.

# %% [markdown] tags=["slide"]
# **Question 3.** Across 75 countries, a forecast of energy use has R = 0.998. What does
# that show?
#
# - (a) Its errors are about 0.2%.
# - (b) It tells large countries from small ones.
# - (c) It beats the last value.

# %% [markdown] tags=["solution"]
# - (a) R is no measure of error. Our level rules had this R, and missed by 4.9%.
# - **(b)** The differences between countries dwarf any one year's change.
# - (c) Our level rules had this R, and lost to the last value.

# %% [markdown]
# ## Use your own data
#
# [The study](../fuzzy_rules.ipynb) forecasts any table of periods. It tries eight methods,
# and gives a steadier series a narrower range. The
# [paper check](../checks/fuzzy_rules.ipynb) recomputes the paper's tables, and looks at its
# t-test.
