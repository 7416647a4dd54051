"""The scaling and the stories that the exercises on two correlated predictors share."""

CONVENTION = r"""
    **Ridge and the elastic net.** The response $y$ and each predictor $x_j$ are centred and scaled
    so that $y^\top y/n = x_j^\top x_j/n = 1$, and there is no intercept. Write
    $\rho = x_1^\top x_2/n$ and $c_j = x_j^\top y/n$. The residual sum of squares is
    $\mathrm{RSS} = \lVert y - X\beta\rVert^2$.
"""

STORIES = {
    name: dict(zip(("study", "y", "x1", "x2"), words, strict=True))
    for name, words in {
        "cattle": ("A vet", "the weight of a calf", "chest girth", "body length"),
        "heating": ("A landlord", "heating cost", "floor area", "window area"),
        "rowing": ("A coach", "rowing power", "lean body mass", "leg strength"),
        "orchard": ("A grower", "the yield of an apple tree", "trunk girth", "canopy width"),
        "delivery": ("A courier firm", "the time for a round", "its length", "its number of stops"),
    }.items()
}
