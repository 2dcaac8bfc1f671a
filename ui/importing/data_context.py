"""The input of a handler that may change the user's data."""

from ui.framework.context import AppContext, LessonContext
from ui.session.dataset_version import DatasetVersion
from ui.session.settings import SettingValues

DATA_PAGE = "data"


class DataContext:
    """A page, the data that it displays, and the user's data."""

    def __init__(self, app: AppContext, page: str) -> None:
        """`app` is a `LessonContext`, unless the URL names the user's data and the session has none."""
        self.page, self.session, self.store = page, app.session, app.session.datasets
        self.context = app if isinstance(app, LessonContext) else None
        self.data = self.context.unscaled_data if self.context else None
        self.shows_user_data = self.data is None or self.data is self.store.data

    @property
    def version(self) -> DatasetVersion:
        """The version of the displayed data."""
        return self.store.version if self.shows_user_data else DatasetVersion(self.data)

    @property
    def displayed_settings(self) -> SettingValues:
        """The settings that select the displayed data. Empty if that is the user's."""
        if self.context is None or self.shows_user_data:
            return {}
        settings = self.context.settings
        if settings.problem:
            return {"data": None, "problem": settings.problem}
        if settings.points:
            return {"data": None, "points": settings.points, "x_name": settings.x_name, "y_name": settings.y_name}
        return {"data": settings.data}
