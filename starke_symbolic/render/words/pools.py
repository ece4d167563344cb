"""The linear program of a pool."""

from starke_symbolic.proof.kernel.teaching.claim import condition_of
from starke_symbolic.proof.kernel.teaching.pools import Program
from starke_symbolic.render.words import Objects


def program(at: Objects) -> Program:
    return Program.of(condition_of(at.certificate))
