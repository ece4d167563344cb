"""Radial kernels: the examples sit at the target's own points."""

from starke_symbolic.effort import report
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Target
from starke_symbolic.proof.learners.evidence import Radial
from starke_symbolic.proof.learners.radial import radial_sites, squared_norm
from starke_symbolic.proof.stated import state
from starke_symbolic.proof.teach_claim import TeachCertificate


def teach_radial(target: Target, learner: Learner) -> TeachCertificate:
    report("measuring the distances between the points")
    sites, labels = radial_sites(target, learner), []
    for number, site in enumerate(sites, 1):
        report(f"labelling point {number} of {len(sites)}")
        labels.append(state(site.example(site.enough, learner).y))
    copies = tuple(site.enough for site in sites)
    return TeachCertificate(
        lower=sum(site.needed for site in sites),
        upper=sum(copies),
        learner=learner,
        target=target,
        evidence=Radial(state(squared_norm(sites)), tuple(labels), copies),
    )
