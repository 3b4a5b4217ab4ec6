"""The stages of the pipeline, one module each, and what decides whether one must run.

A stage's module imports heavy libraries inside ``run``, so that checking a workspace stays quick.
"""
