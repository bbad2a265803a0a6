TITLE = "Principal components and clustering"
WORDS = (
    "PCA", "principal component analysis", "prcomp", "k-means", "kmeans", "cluster",
    "hierarchical clustering", "dendrogram", "scree", "biplot",
)  # fmt: skip
POSITION = 6
ORDER = ("principal-components", "kmeans-step", "linkage", "read-biplot", "elbow-and-clusters")
