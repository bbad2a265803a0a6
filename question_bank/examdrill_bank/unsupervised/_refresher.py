from examdrill.author import Block, Bullets, table

BLOCKS: list[Block] = [
    "These methods have no target. All depend on the variables' units, so standardize first "
    "unless the variables share a scale.",
    Bullets(
        (
            "**Principal components.** A score is the sum of each loading times the standardized "
            "value. Large loadings name a component; reversing all their signs changes nothing "
            "but its direction.",
            "**Variance explained.** A component's share is its variance, `sdev` squared, over the "
            "total. For $p$ standardized variables the total is $p$. A scree plot shows the "
            "variances in order; keep enough for a target share, or stop where it flattens.",
            "**Biplot.** Arrows are loadings, whose *squares* sum to 1 on each component, and "
            "points "
            "are scores. Arrows together, opposite or at a right angle suggest a positive, "
            "negative or weak correlation. A case far along an arrow is high in that variable.",
            "**K-means.** Assign each case to the nearest centre, move each centre to its "
            "cluster's mean, and repeat. The result depends on the start, so try many: `nstart` "
            "keeps the best.",
            "**How many clusters.** The sum of squares always falls, so take the elbow, after "
            "which "
            "the falls are small. As a predictor a cluster is a factor, and may be of no use.",
            "**Within-cluster variation.** Either the sum of squared distances to the means, or "
            "the pairwise form, which is twice that. Check which is meant.",
            "**Hierarchical clustering.** Merge the two closest clusters, and repeat. The linkage "
            "distance is the merge's height. A cut gives one cluster for each branch that it "
            "crosses. Leaves that are side by side need not be alike.",
        )
    ),
    table(
        ["Linkage", "Distance between two clusters", "Tends to give"],
        [
            ["Single", "Least between their members", "Long chains"],
            ["Complete", "Greatest between their members", "Compact clusters"],
            ["Average", "Mean between their members", "Something between"],
        ],
    ),
]
