"""What the Data page's builders and handlers share: the displayed data, the form state, and edits of the points."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from core import Dataset
from core.text.formatting import format_message
from ui.framework.context import AppContext
from ui.importing.data_context import DATA_PAGE, DataContext
from ui.lessons.data.form_state import FormState, load_form_state, update_form_state
from ui.session.dataset_store import DataChange
from ui.session.dataset_version import DatasetVersion, Interval
from ui.session.settings import USER_DATA, ResetTrigger
from ui.session.url_state import StateUpdate


class DataPageController(DataContext):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app, DATA_PAGE)

    @property
    def form_state(self) -> FormState:
        return load_form_state(self.session)

    def update_form_state(self, **changes: Any) -> None:
        update_form_state(self.session, **changes)

    def create_edit(self, version: DatasetVersion, triggers: ResetTrigger = ResetTrigger.NEW_DATA) -> DataChange:
        """Return the change to `version`, which is derived from the displayed data."""
        message = "" if self.shows_user_data else format_message("You are editing a copy, called “Your data”.")
        update = StateUpdate({"data": USER_DATA}, triggers, status_message=message)
        return DataChange(version, update, self.displayed_settings, is_edit=True)

    def create_point_edit(
        self, x: ArrayLike, y: ArrayLike, axes: tuple[Interval, Interval] | None = None
    ) -> DataChange:
        """Return the change that gives the displayed data other points."""
        labels = (self.data.x_label, self.data.y_label) if self.data else ("x", "y")
        before = self.version if self.data else DatasetVersion()
        return self.create_edit(replace(before, data=Dataset(x, y, *labels), is_edited=True, axes=axes))
