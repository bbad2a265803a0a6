"""Business goals, each of which one metric measures. They are written in goals.toml."""

from functools import cache
from typing import Literal

import msgspec

from examdrill_bank.common.pools import read_pool

BusinessName = Literal["claims", "lapse", "fraud", "readmission"]
MetricName = Literal["auc", "top-k", "sensitivity", "specificity", "precision", "accuracy"]


class Metric(msgspec.Struct):
    title: str
    need: Literal["ranking", "labels"]
    measures: str
    tells: str
    blind_spot: str


class Business(msgspec.Struct):
    positives: str
    negatives: str
    by_labels: str
    goals: dict[MetricName, str]
    aims: dict[MetricName, str]


class Pool(msgspec.Struct):
    metrics: dict[MetricName, Metric]
    businesses: dict[BusinessName, Business]


@cache
def pool() -> Pool:
    return read_pool("cutoffs/goals.toml", Pool)
