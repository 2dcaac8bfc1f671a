"""The usual Streamlit app for this job: three Plotly charts, rebuilt and sent on each change and each frame."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import NDArray

type Array = NDArray[np.float64]


@st.cache_data
def load_data() -> tuple[Array, Array, Array, Array]:
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 3, 100)
    y = 1 + 2 * x + rng.normal(0, 0.5, 100)
    grid = np.linspace(-1, 4, 60)
    return x, y, grid, ((grid[None, :, None] + grid[:, None, None] * x - y) ** 2).mean(axis=2) / 2


st.set_page_config(layout="wide")
st.title("Gradient descent")
x, y, grid, surface = load_data()
alpha = st.sidebar.number_input("α", value=0.1, format="%g")
steps = st.sidebar.number_input("Steps", value=300)
theta = np.array([st.sidebar.number_input(name, value=0.0) for name in ("θ₀", "θ₁")])

path, costs = [], []
for _ in range(steps + 1):
    error = theta[0] + theta[1] * x - y
    path.append(theta)
    costs.append(error @ error / (2 * len(x)))
    theta = theta - alpha * np.array([error.sum(), error @ x]) / len(x)

slots = [column.empty() for column in st.columns(3)]
for k in range(steps + 1) if st.button("Play") else [steps]:
    points = np.array(path[: k + 1])
    figures = [
        go.Figure([go.Scatter(x=x, y=y, mode="markers"), go.Scatter(x=[0, 3], y=points[k] @ [[1, 1], [0, 3]])]),
        go.Figure([go.Contour(x=grid, y=grid, z=surface, showscale=False), go.Scatter(x=points[:, 0], y=points[:, 1])]),
        go.Figure(go.Scatter(y=costs[: k + 1])),
    ]
    for slot, figure in zip(slots, figures, strict=True):
        slot.plotly_chart(figure.update_layout(title=f"α = {alpha:g}, step {k}", showlegend=False))
