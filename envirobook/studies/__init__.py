"""The six studies, a folder each, and what they share.

Each folder has one shape:

- ``study.yml`` declares the columns' roles, the limits and the bundled data;
- ``Setup(study)`` checks the table and the parameters before any slow step;
- the steps call the paper's method, and ``Facts`` gathers what they found;
- ``wording.html`` turns the facts into sentences.

For the report, and to compare variants of a run, each ``Facts`` has:

- ``settings``, those that took another value than was given, with None for no effect;
- ``outcomes``, the few main results as text, by their labels;
- ``by_row``, a named Series of the main result for each case, or None;
- ``tables()``, the result files.
"""

from envirobook.studies.study import Study, open_study
