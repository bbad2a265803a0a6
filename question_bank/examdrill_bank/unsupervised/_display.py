"""How the clustering questions show and check points and clusters."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal

from examdrill.author import Block, require, require_names, table
from examdrill_bank.unsupervised._settings import Setting

Points = dict[str, tuple[Decimal, Decimal]]
Matrix = dict[str, tuple[Decimal, ...]]


def braced(cluster: Iterable[str]) -> str:
    return "{" + ", ".join(cluster) + "}"


def rated(setting: Setting, count: int) -> str:
    first, second = setting.scores
    return (
        f"{setting.owner} clusters {count} {setting.cases} by two scores: the {first} score, $x$, "
        f"and the {second} score, $y$."
    )


def point_table(setting: Setting, points: Points) -> Block:
    xs, ys = zip(*points.values(), strict=True)
    return table([setting.case.title(), *points], [["$x$", *xs], ["$y$", *ys]])


def require_cases(field: str, cases: Mapping[str, object]) -> None:
    require(2 <= len(cases) <= 8, field, "needs 2 to 8 cases")
    require_names(field, cases)
    require(max(map(len, cases)) <= 6, field, "may have names of at most 6 characters")


def require_partition(clusters: Sequence[Sequence[str]], names: Collection[str]) -> None:
    require(
        2 <= len(clusters) <= 5 and all(clusters), "clusters", "needs 2 to 5, none of them empty"
    )
    listed = sorted(name for cluster in clusters for name in cluster)
    require(listed == sorted(names), "clusters", "must name every case exactly once")
