TITLE = "Principal components and clustering"
POSITION = 6
ORDER = ("principal-components", "kmeans-step", "linkage", "read-biplot", "elbow-and-clusters")
