"""What a balance report says, and in what order. Every sentence is made from measured figures."""

from totem_sim.report.parts import Section
from totem_sim.report.sections import children, fairness, holding, play, scorecards
from totem_sim.report.study import Study

_WRITERS = (
    children.table,
    fairness.seats,
    fairness.placement,
    children.young,
    play.length,
    play.luck,
    play.ladder,
    play.habits,
    play.flow,
    holding.boards,
    holding.readings,
    scorecards.variants,
)


def sections(study: Study) -> list[Section]:
    return [section for write in _WRITERS if (section := write(study))]
