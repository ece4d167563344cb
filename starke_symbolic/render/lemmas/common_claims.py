"""The kernel's claims, in a sentence each. Printing one loads no other lemma."""

from starke_symbolic.learners.wording import counted
from starke_symbolic.render.lemmas import Objects, lemma


def bounds_text(at: Objects) -> str:
    lower, upper = at.certificate.lower, at.certificate.upper
    return f"exactly {lower}" if lower == upper else f"at least {lower} and at most {upper}"


@lemma()
def rank_claim(at: Objects) -> str:
    field, target = at.certificate.field, at.certificate.target
    return f"The {field} Waring rank of {target.brief()} is {bounds_text(at)}."


@lemma()
def teach_claim(at: Objects) -> str:
    target, learner = at.certificate.target, at.certificate.learner
    taught = "the direction of " * learner.seeks_direction + target.brief()
    setting = f"For the learner with {learner}"
    if learner.family == "unregularized":
        # The answer then depends on the variables that the target lacks, too.
        setting += f", in {counted(len(target.variables), 'variable')}"
    sets = "no set"
    if at.certificate.pool is not None:
        pool = f"the stated pool of {counted(len(at.certificate.pool), 'point')}"
        sets = f"no set from {pool}"
        if at.certificate.lower is not None:
            setting += f", and examples from {pool}"
    if at.certificate.lower is None:
        return f"{setting}, {sets} teaches {taught}."
    return f"{setting}, the teaching dimension of {taught} is {bounds_text(at)}."


@lemma()
def set_claim(at: Objects) -> str:
    learner, size = at.certificate.learner, at.certificate.size
    return (
        f"For the learner with {learner}, the stated set of {counted(size, 'example')} teaches "
        f"{'the direction of ' * learner.seeks_direction}the stated target."
    )
