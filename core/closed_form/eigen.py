"""The decomposition of an error vector along the eigenvectors of a 2×2 step matrix, in the current decimal context."""

from dataclasses import dataclass
from decimal import Decimal

type Pair = tuple[Decimal, Decimal]
type Matrix = tuple[Pair, Pair]

_RELATIVE_ZERO = Decimal("1e-70")


@dataclass(frozen=True)
class EigenComponent:
    """One component of the error, which each step multiplies by μ = `re` + i·`im`."""

    re: Decimal
    im: Decimal
    growth: Decimal
    real: Pair
    imaginary: Pair | None = None
    is_stationary: bool = False
    is_defective: bool = False
    is_unstable_noise: bool = False
    """Whether it does not decay, and its contribution to the first step is within that step's rounding error."""


def decompose_error(matrix: Matrix, determinant: Decimal, error: Pair, noise: Pair) -> list[EigenComponent]:
    """Decompose `error` along the eigenvectors. `noise` bounds the rounding error of the first step."""
    half_trace = matrix[0][0] + (matrix[1][1] - matrix[0][0]) / 2
    if abs(half_trace) < _RELATIVE_ZERO * abs(matrix[0][0]):
        half_trace = Decimal(0)
    step, deviation = multiply_vector(matrix, error), multiply_vector(_shift_diagonal(matrix, half_trace), error)
    discriminant = half_trace**2 - determinant
    root = abs(discriminant).sqrt()

    def build_real_component(eigenvalue: Decimal, part: Pair, projector: Matrix) -> EigenComponent:
        growth = -eigenvalue if eigenvalue <= 1 else eigenvalue - 2
        growth = growth if abs(growth) > _RELATIVE_ZERO * abs(eigenvalue) else Decimal(0)
        projected_noise = multiply_vector(get_absolute_matrix(projector), noise)
        is_rounding_error = _is_within(multiply_vector(projector, step), projected_noise)
        is_noise = bool(eigenvalue) and growth >= 0 and is_rounding_error
        return EigenComponent(1 - eigenvalue, Decimal(0), growth, part, None, not eigenvalue, False, is_noise)

    if not any(deviation):  # The error is an eigenvector already.
        return [build_real_component(half_trace, error, ((Decimal(1), Decimal(0)), (Decimal(0), Decimal(1))))]

    error_norm, deviation_norm = max(map(abs, error)), max(map(abs, deviation))
    is_nearly_repeated = root <= abs(half_trace) / 10**6 and root * error_norm * 10**6 < deviation_norm
    if discriminant < 0 or is_nearly_repeated:
        # A repeated eigenvalue is the limit of a complex pair, and in that form nothing cancels.
        im = root if discriminant < 0 else (abs(half_trace) or Decimal(1)) / 10**30
        excess = determinant - 2 * half_trace  # |μ|² − 1
        excess = excess if abs(excess) > _RELATIVE_ZERO * determinant else Decimal(0)
        is_noise = excess >= 0 and _is_within(step, noise)
        growth = excess / (1 + abs(1 + excess).sqrt())
        imaginary = deviation[0] / im, deviation[1] / im
        return [EigenComponent(1 - half_trace, im, growth, error, imaginary, False, is_nearly_repeated, is_noise)]

    large = half_trace + root.copy_sign(half_trace)
    small = determinant / large
    if not matrix[0][1] and not matrix[1][0]:  # Centred x: keep θ₀ and θ₁ exactly decoupled.
        large, small = matrix[0][0], matrix[1][1]
    components = []
    for eigenvalue, other_eigenvalue in (large, small), (small, large):
        projector = _shift_diagonal(matrix, other_eigenvalue)
        projection = multiply_vector(projector, error)
        difference = eigenvalue - other_eigenvalue
        vector = projection[0] / difference, projection[1] / difference
        components.append(build_real_component(eigenvalue, vector, projector))
    return components


def multiply_vector(matrix: Matrix, vector: Pair) -> Pair:
    (a, b), (c, d) = matrix
    return a * vector[0] + b * vector[1], c * vector[0] + d * vector[1]


def _shift_diagonal(matrix: Matrix, eigenvalue: Decimal) -> Matrix:
    (a, b), (c, d) = matrix
    return (a - eigenvalue, b), (c, d - eigenvalue)


def get_absolute_matrix(matrix: Matrix) -> Matrix:
    (a, b), (c, d) = matrix
    return (abs(a), abs(b)), (abs(c), abs(d))


def _is_within(vector: Pair, bound: Pair) -> bool:
    return abs(vector[0]) <= bound[0] and abs(vector[1]) <= bound[1]
