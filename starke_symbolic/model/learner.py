"""A learner returns the minimizer of Σ loss(f(xᵢ), yᵢ) + Ω(‖f‖²) over its kernel's space."""

from typing import Literal

from msgspec import Struct

from starke_symbolic.errors import InputError
from starke_symbolic.model.kernels import Kernel, PolynomialKernel
from starke_symbolic.model.regularizer import Regularizer

Loss = Literal["square", "hinge", "logistic", "perceptron"]
Labels = Literal["real", "sign"]
Family = Literal["regularized", "biased", "radial", "unregularized"]


class Learner(Struct, frozen=True, forbid_unknown_fields=True):
    kernel: Kernel
    loss: Loss
    regularizer: Regularizer
    labels: Labels = "real"
    """What a teacher may use as labels: any real number, or only ±1."""
    bias: bool = False
    """Whether the learner adds a constant b to f, which Ω does not penalize."""

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise InputError(fault)

    def __str__(self) -> str:
        labels = ", labels ±1" if self.labels == "sign" else ""
        bias = ", free bias" if self.bias else ""
        return f"{self.loss} loss, kernel {self.kernel}, Ω(t) = {self.regularizer}{bias}{labels}"

    @property
    def family(self) -> Family:
        """With the loss, this says which theorem applies.

        "regularized" and "biased" have a polynomial kernel and Ω ≠ 0, without and with a bias.
        """
        if self.regularizer.is_zero:
            return "unregularized"
        if not isinstance(self.kernel, PolynomialKernel):
            return "radial"
        return "biased" if self.bias else "regularized"

    @property
    def polynomial_kernel(self) -> PolynomialKernel:
        """The kernel, for a method that works with no other kind."""
        if not isinstance(self.kernel, PolynomialKernel):
            raise InputError(f"this needs a linear or polynomial kernel, not {self.kernel}")
        return self.kernel

    def _fault(self) -> str:
        """Why this combination makes no sense or is not supported, if that is so."""
        kernel, loss, regularized = self.kernel, self.loss, not self.regularizer.is_zero
        linear = isinstance(kernel, PolynomialKernel) and kernel.degree == 1
        affine = isinstance(kernel, PolynomialKernel) and kernel.is_affine
        homogeneous = isinstance(kernel, PolynomialKernel) and not affine
        if loss == "perceptron" and regularized:
            return (
                f"perceptron loss with the regularizer {self.regularizer} outputs 0 on every set; "
                "it needs the regularizer 0"
            )
        if self.bias and loss != "square" and not linear:
            return (
                f"a free bias with {loss} loss is supported under the linear kernel, not under "
                f"{kernel}; square loss takes one under every kernel"
            )
        if self.bias and affine and not regularized:
            return (
                f"the kernel {kernel} holds the constants already, so without a regularizer a free "
                "bias is never unique; leave the bias out"
            )
        if self.labels == "real" or loss == "perceptron":
            return ""
        if loss == "square":
            return (
                "labels ±1 are supported for hinge, logistic and perceptron loss, not square loss"
            )
        if self.bias and not regularized:
            return (
                f"labels ±1 with a free bias and {loss} loss are supported only with a regularizer"
            )
        if not (homogeneous or self.bias):
            return (
                f"labels ±1 with {loss} loss are supported under a homogeneous kernel (coef0 = 0), "
                f"and under the linear kernel with a free bias, not under {kernel}"
            )
        return ""
