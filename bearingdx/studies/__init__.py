"""Studies: lists of parameter overrides that run through the stages, and their tables.

A study is a module with ``DATASET`` (the name of the real data set that it reads), ``plan(setup)``,
which lists the jobs by name, and ``report(setup, results)``.
"""

STUDIES = {
    "csadbo": "bearingdx.studies.csadbo",
    "gjo": "bearingdx.studies.gjo",
    "chba": "bearingdx.studies.chba",
    "optimisers": "bearingdx.studies.optimisers",
    "cross-load": "bearingdx.studies.cross_load",
    "unseen-bearings": "bearingdx.studies.unseen_bearings",
    "label-free": "bearingdx.studies.label_free",
}
BUDGETS = ("quick", "default", "full")
