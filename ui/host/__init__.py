"""The server's side of the app: the only package that imports Streamlit."""
