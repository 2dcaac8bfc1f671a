"""The closed form of gradient descent on a quadratic cost: any step in constant time."""
