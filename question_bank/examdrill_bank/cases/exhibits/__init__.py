"""The figures that a paper prints, rounded once. Each must clearly show its planted lesson."""
