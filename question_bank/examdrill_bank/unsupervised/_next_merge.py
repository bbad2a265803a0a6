"""Parts that ask for a linkage distance, and for the next merge."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations, product

from examdrill.author import AnyPart, Block, Misconception, ask, listing, num, sqrt
from examdrill_bank.common.scenarios.points import braced
from examdrill_bank.common.statistics import clustering
from examdrill_bank.common.statistics.clustering import Cluster, Method, Pair
from examdrill_bank.unsupervised._hierarchy import TAKES, Hierarchy, both

NO_ROOT = Misconception("squared-linkage-distance", "Leaving the distance squared")
CENTROIDS = Misconception("used-centroid-linkage", "Measuring between the clusters' means")
FURTHEST = Misconception("merged-furthest-clusters", "Merging the clusters that are furthest apart")


def linkage_distance(data: Hierarchy, pair: Pair, method: Method) -> Fraction:
    return clustering.linkages(data.distances, pair, method)[pair]


def next_merge(data: Hierarchy, clusters: Sequence[Cluster], method: Method) -> str | None:
    """None if there is a tie."""
    pair, *tied = clustering.closest(clustering.linkages(data.distances, clusters, method))
    return None if tied else both(pair)


def distance_part(data: Hierarchy, pair: Pair) -> AnyPart:
    answer = linkage_distance(data, pair, data.method)
    traps = data.other_methods(lambda method: linkage_distance(data, pair, method))
    steps: list[Block] = []
    if points := data.points:
        squares = {
            (a, b): clustering.squared_distance(points[a], points[b]) for a, b in product(*pair)
        }
        means = [clustering.centroid(points[name] for name in cluster) for cluster in pair]
        traps += [
            NO_ROOT.gives(
                clustering.LINKAGES[data.method](squares.values()),
                "That uses squared distances. Take the square root of each.",
            ),
            CENTROIDS.gives(
                sqrt(clustering.squared_distance(*means)),
                "That is centroid linkage. Measure from member to member.",
            ),
        ]
        each = listing(f"{num(square)} from {a} to {b}" for (a, b), square in squares.items())
        steps.append(f"The squared distances between the two clusters' members are {each}.")
    return ask.number(
        "distance",
        f"What is the linkage distance between {both(pair)}?",
        answer=answer,
        places=2,
        unit="",
        called=("distance", "linkage", "dissimilarity", f"{data.method} linkage"),
        routes=data.routes(pair),
        within=(0, None),
        traps=traps,
        marks=2,
        hints=["Find the distance from each member of one cluster to each member of the other."],
        steps=[
            *steps,
            f"{data.method.title()} linkage takes the {TAKES[data.method]} distance: "
            f"${data.worked(pair)}$.",
        ],
    )


def merge_part(data: Hierarchy, clusters: Sequence[Cluster]) -> AnyPart:
    gaps = clustering.linkages(data.distances, clusters, data.method)
    furthest, *tied = clustering.closest({pair: -gap for pair, gap in gaps.items()})
    answer = next_merge(data, clusters, data.method) or ""
    return ask.choice(
        "merge",
        "Which two clusters merge next?",
        options={both(pair): both(pair) for pair in gaps},
        wordings={both(pair): _wordings(data, pair) for pair in gaps},
        answer=answer,
        traps=[
            *data.other_methods(lambda method: next_merge(data, clusters, method)),
            FURTHEST.gives(
                None if tied else both(furthest),
                "Whatever the linkage, the two clusters with the least linkage distance merge.",
            ),
        ],
        marks=2,
        hints=["Find the linkage distance between every two clusters, and compare them."],
        steps=[
            *(f"For {both(pair)} the distance is ${data.worked(pair)}$." for pair in gaps),
            f"The least is between {answer}, so they merge.",
        ],
    )


def _wordings(data: Hierarchy, pair: Pair) -> list[str]:
    """Either cluster first, and two letters run together, as in "E with AB"."""
    spellings = [list(map(braced, pair))]
    if max(map(len, data.names)) == 1 and max(map(len, pair)) == 2:
        spellings.append(list(map("".join, pair)))
    return [
        f"`{first}` {link} `{second}`"
        for spelling in spellings
        for first, second in permutations(spelling)
        for link in ("and", "with", "+", "&")
    ]
