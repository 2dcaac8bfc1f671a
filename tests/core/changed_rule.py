"""An update rule that replaces the chapter's, to show that a feature is derived from the chapter."""


def update_with_half_alpha(slopes, alpha, theta):
    theta0, theta1 = theta
    temp1 = theta1 - 0.5 * alpha * slopes(theta0, theta1)[1]
    temp0 = theta0 - 0.5 * alpha * slopes(theta0, theta1)[0]
    theta0 = temp0
    theta1 = temp1
    return theta0, theta1
