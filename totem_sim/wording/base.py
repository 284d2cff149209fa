"""The ways to word a finding. Each module beside this one registers its own findings."""

from functools import singledispatch

from totem_sim.findings.evidence import Finding


@singledispatch
def sentence(finding: Finding) -> str:
    """A finding in full, with its figures. It may take more than one sentence."""
    raise NotImplementedError(type(finding).__name__)


@singledispatch
def lines(finding: Finding) -> list[str]:
    """The same, for a page on which each item of a list can have a line."""
    return [sentence(finding)]


@singledispatch
def headline(finding: Finding) -> str:
    """Its verdict alone, in a few words, for a report's first screen."""
    return "No answer"
