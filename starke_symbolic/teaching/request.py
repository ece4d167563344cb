"""What a teacher is asked to do."""

from dataclasses import dataclass

from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Expansion, Polynomial, Target
from starke_symbolic.proof.problem import RankProblem
from starke_symbolic.rank.own_terms import own_terms
from starke_symbolic.rank.parts import Parts


@dataclass(frozen=True)
class Request:
    target: Polynomial
    learner: Learner
    seed: int
    known: Parts = ()
    """The target's own terms, if it was given as a sum of them."""

    @staticmethod
    def of(target: Target, learner: Learner, seed: int) -> "Request":
        if isinstance(target, Expansion):
            kernel = learner.polynomial_kernel
            return Request(kernel.expand(target), learner, seed, own_terms(target, kernel))
        return Request(target, learner, seed)

    @property
    def problem(self) -> RankProblem:
        kernel = self.learner.polynomial_kernel
        return RankProblem(kernel.form(self.target), real=True, affine=kernel.is_affine)
