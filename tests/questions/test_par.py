import totem_sim


def test_par_says_that_it_ignores_effects():
    plain, extra = (
        totem_sim.par(settings={"pieces": 3} | s) for s in ({}, {"effect.ell": "again"})
    )
    assert plain.par == extra.par and not plain.warnings
    assert "ignores their effects" in extra.warnings[0]
