"""From a learner to its teacher."""

from collections.abc import Callable, Iterator

from starke_symbolic.model.kernels import PolynomialKernel
from starke_symbolic.model.learner import Family, Learner, Loss
from starke_symbolic.model.targets import Expansion, Polynomial, Target
from starke_symbolic.proof.learners.evidence import Unteachable
from starke_symbolic.proof.learners.unteachable import obstacle
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.biased_hinge import teach_biased_hinge
from starke_symbolic.teaching.biased_logistic import teach_biased_logistic
from starke_symbolic.teaching.biased_square import teach_biased_square
from starke_symbolic.teaching.hinge import teach_hinge
from starke_symbolic.teaching.logistic import teach_logistic
from starke_symbolic.teaching.perceptron_loss import teach_perceptron_loss
from starke_symbolic.teaching.radial import teach_radial
from starke_symbolic.teaching.request import Request
from starke_symbolic.teaching.square import teach_square
from starke_symbolic.teaching.unregularized_hinge import teach_unregularized_hinge
from starke_symbolic.teaching.unregularized_logistic import teach_unregularized_logistic
from starke_symbolic.teaching.unregularized_square import teach_unregularized_square

_TEACHERS: dict[tuple[Family, Loss], Callable[[Request], Iterator[TeachCertificate]]] = {
    ("regularized", "square"): teach_square,
    ("regularized", "hinge"): teach_hinge,
    ("regularized", "logistic"): teach_logistic,
    ("biased", "square"): teach_biased_square,
    ("biased", "hinge"): teach_biased_hinge,
    ("biased", "logistic"): teach_biased_logistic,
    ("unregularized", "square"): teach_unregularized_square,
    ("unregularized", "hinge"): teach_unregularized_hinge,
    ("unregularized", "logistic"): teach_unregularized_logistic,
    ("unregularized", "perceptron"): teach_perceptron_loss,
}


def certificates(
    target: Target, learner: Learner, seed: int, sample: Expansion | None = None
) -> Iterator[TeachCertificate]:
    """Ever tighter certificates, none of them checked yet.

    A sample of the terms that a polynomial was expanded from shows where to put the examples.
    """
    if isinstance(target, Polynomial) and not target.variables and learner.regularizer.is_zero:
        # This learner's TD depends on the variables, and a bare number names none.
        target = Polynomial(("x",), tuple(((0,), c) for _, c in target.terms))
    request = None
    if isinstance(learner.kernel, PolynomialKernel):
        request = Request.of(target, learner, seed, sample)
        target = request.target
    if obstacle(target, learner):
        yield TeachCertificate(
            lower=None, upper=None, learner=learner, target=target, evidence=Unteachable()
        )
    elif request is None:
        yield teach_radial(target, learner)
    else:
        yield from _TEACHERS[learner.family, learner.loss](request)
