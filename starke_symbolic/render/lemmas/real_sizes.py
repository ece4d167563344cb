"""Whether a real binary form has an apolar form of some degree with distinct real roots."""

from starke_symbolic.algebra.forms import Form
from starke_symbolic.render.lemmas import statement
from starke_symbolic.render.page import Math, Page

statement(
    "split_nearby",
    "real roots in a family",
    "Let a real form $F$ in two variables depend polynomially on $t$, and let its apolar forms of "
    "degree $r$ (@catalecticant) make a space of constant dimension. The values of $t$ at which "
    "one of them has $r$ distinct real roots make an open set. If the space is a pencil, that set "
    "holds all or none of any interval on which the roots of the pencil's discriminant stay apart.",
    proof="The kernel of a matrix of constant rank moves continuously, and distinct real roots "
    "stay so. Over such an interval, the roots of the discriminant bound the cells of @cells.",
)
statement(
    "polars",
    "two terms fewer than the degree",
    "In @split_nearby, let $r = p − 2$, and let the three equations of an apolar form be "
    "independent. For each $a ≤ r/2$, take the derivative of $F$ of order "
    "$a$ along $u$, as a form in $v$. Take the discriminant in $v$ of each of its factors, and "
    "then the discriminant in $u$ of the distinct roots of that. Suppose that none of these has a "
    "zero of order $3$ or more in an interval, and that no root of $F$ of multiplicity $3$ or more "
    "splits there. Then the open set holds all of the interval or none of it.",
    proof="We show that the set is closed. Take a limit of apolar forms $h$ with distinct real "
    "roots, and a least divisor $g$ of it that is apolar. If $g$ has three distinct roots, then "
    "moving those solves the three equations for $h$, by the implicit function theorem, so the "
    "other roots can be parted. Otherwise $g = x^a y^b$ in some coordinates, with $a ≤ b$, and the "
    "moments of $F$ vanish in a run of three or more. That is a root of multiplicity $3$ or more "
    "of the derivative of order $a$. If it split for nearby $t$, then for $a > 0$ so would a "
    "critical value of the curve on which the derivative is $0$, by the formula of Riemann and "
    "Hurwitz, and more slowly than $t$ moves. That gives a zero of order $3$ or more. So the "
    "nearby forms have the same run. If $a < 2$, two of the equations make two neighbouring "
    "coefficients of $h$ too small for it to have distinct real roots. So $a ≥ 2$. If the run has "
    "length three, the middle equation weighs the spreads of the two clusters of roots by the two "
    "moments beside the run. These then differ in sign, and so the clusters can be parted at the "
    "limit too. A longer run is shortened to such a one by further roots, whose signs can make "
    "those two moments differ in sign.",
)


statement(
    "chosen_root",
    "choosing a root",
    "Let the apolar forms of $F$ of degree $r$ have no common root. Then for each $s$, those of "
    "degree $r − 1$ of the derivative along $s$ have independent equations. One of the former has "
    "distinct real roots just when, for an open set of $s$, one of the latter has.",
    proof="The latter, times the linear form that is $0$ at $s$, are the former that vanish at "
    "$s$, and those have one dimension less. Some root of a real one moves with it. Conversely, "
    "$s$ is a double root of all that vanish there only at a zero of a Wronskian, so for finitely "
    "many $s$.",
)


def say_how_decided(page: Page, symbol: Math, form: Form, size: int, *, exists: bool) -> None:
    page.say("Consider the forms of degree {k} that are apolar to {F}.", k=size, F=symbol)
    if size == form.degree - 2 and 2 * size > form.degree + 2:
        page.say(
            "By @chosen_root and @polars, finitely many derivatives decide whether one has "
            "distinct real roots, and so on down to a pencil."
        )
    page.say("One sample of @cells decides each cell.")
    if not form.is_rational:
        page.say(
            "The moments are polynomials in the generator of their field. Take that as the $t$ of "
            "@split_nearby. Then rational values decide, or else the same steps in the field do."
            + " Where an apolar form at a nearby value is used, it is projected on the apolar "
            "forms at the true one, and intervals show that it keeps its changes of sign." * exists
        )
    page.say(f"{'Some' if exists else 'No'} such form has distinct real roots.")
