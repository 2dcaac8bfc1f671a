"""The state in the URL: a page and the settings that the user has set.

The browser sends it with every request. The server keeps no copy, so Back, a reload and a restart cannot make the two
disagree.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl

from core import InputError
from core.text.formatting import format_message
from ui.session.settings import USER_DATA, ResetTrigger, SettingsSchema, SettingValues

_PLAYHEAD_KEYS = {"step", "line"}
"""They position the playhead when a link opens. The next update drops them, and the playhead stays where it is."""
_KEEPS_TYPED_VALUES = ResetTrigger.NEW_DATA | ResetTrigger.NEW_COST


@dataclass(frozen=True)
class StateUpdate:
    """New values of settings, and optionally another page."""

    changes: SettingValues = field(default_factory=dict)
    triggers: ResetTrigger = ResetTrigger.NEVER
    """The events that this update represents, beyond those that `changes` and `page` imply."""
    page: str = ""
    typed_keys: frozenset[str] = frozenset()
    """The keys of `changes` whose values the user typed."""
    forces_history_entry: bool = False
    """Whether Back should undo it even if the URL does not change."""
    status_message: str = ""
    """A confirmation, for an update that has no visible effect."""


@dataclass(frozen=True)
class UrlState:
    schema: SettingsSchema = field(repr=False)
    page: str
    params: SettingValues = field(default_factory=dict)
    """Exactly the values in the URL. Values that a question, a case or a lecture slide sets are not included."""
    typed_keys: frozenset[str] = frozenset()
    """The keys whose values the user typed. A change of data keeps those values."""
    warnings: tuple[str, ...] = ()
    """A message for each invalid value that was dropped."""

    @classmethod
    def from_query(
        cls, schema: SettingsSchema, page: str, query: str, typed_keys: Iterable[str] | None = None
    ) -> UrlState:
        """Parse `query`, dropping each invalid value with a warning. `typed_keys` is None for an external link."""
        state, params = cls(schema, page), {}
        for key, text in parse_qsl(query):
            try:
                if key in schema.specs:
                    params[key] = schema.parse_value(key, text)
            except InputError as error:
                state = state.drop_invalid_param(key, text, str(error))
        if typed_keys is None:
            # A link that names its data has settings for that data. Any other link has them for the reader's data.
            typed_keys = () if "points" in params or params.get("data", USER_DATA) != USER_DATA else params
        return replace(state, params=params, typed_keys=state._filter_typed_keys(typed_keys, params))

    @property
    def query(self) -> str:
        return self.schema.encode_query(self.params)

    @property
    def notation(self) -> str:
        return str(self.params.get("notation", "theta"))

    def drop_invalid_param(self, key: str, text: str, cause: str) -> UrlState:
        excerpt = text if len(text) <= 40 else text[:40] + "…"
        template = "The link has {key}={text}. {cause} The default is used instead."
        warning = format_message(template, key=key, text=excerpt, cause=cause)
        params = {other: value for other, value in self.params.items() if other != key}
        return replace(self, params=params, warnings=(*self.warnings, warning))

    def apply_update(self, update: StateUpdate) -> UrlState:
        """Return the state after the whole of `update`. Raises `InputError` if any of its values is invalid."""
        schema, triggers = self.schema, update.triggers
        values = {
            key: None if value is None else schema.parse_value(key, value) for key, value in update.changes.items()
        }
        if "data" in values:
            values = dict.fromkeys(("points", "x_name", "y_name", "problem")) | values
        if any(values[key] != self.params.get(key) for key in {"data", "points", "scale"} & set(values)):
            triggers |= ResetTrigger.NEW_DATA
        page = update.page or self.page
        if self._is_link_to_current_view(update):
            values = {}
        elif "view" in values or update.page:
            triggers |= ResetTrigger.NEW_VIEW | ResetTrigger.NEW_COST
        if page != self.page:
            triggers |= ResetTrigger.NEW_PAGE
        reset_keys = schema.get_keys_reset_by(triggers & ~_KEEPS_TYPED_VALUES) | _PLAYHEAD_KEYS
        reset_keys |= schema.get_keys_reset_by(triggers & _KEEPS_TYPED_VALUES) - self.typed_keys
        new_keys = {key: self._get_key_on_page(key, page) for key in self.params if key not in reset_keys}
        merged = {new_key: self.params[key] for key, new_key in new_keys.items()} | values
        params = {key: value for key, value in merged.items() if value is not None}
        typed_keys = {new_keys[key] for key in self.typed_keys & set(new_keys)} - set(values) | update.typed_keys
        return UrlState(schema, page, params, self._filter_typed_keys(typed_keys, params))

    def _is_link_to_current_view(self, update: StateUpdate) -> bool:
        is_link = not update.triggers and update.changes.keys() == {"view"}
        if not is_link or update.page not in ("", self.page) or self.params.get("lecture"):
            return False
        page = self.schema.pages[self.page]
        implied_view = page.views_by_question.get(self.params.get("question", ""), page.default_view)
        return bool((update.changes["view"] or page.default_view) == (self.params.get("view") or implied_view))

    def _get_key_on_page(self, key: str, page: str) -> str:
        """Return the key that holds the value of `key` after a move to `page`. See `Settings.swapped_keys`."""
        for crossed_page in (self.page, page):  # If the page does not change, the second exchange undoes the first.
            pairs = self.schema.pages[crossed_page].settings_type.swapped_keys
            key = {**pairs, **{inactive: shared for shared, inactive in pairs.items()}}.get(key, key)
        return key

    def _filter_typed_keys(self, keys: Iterable[str], params: SettingValues) -> frozenset[str]:
        """Keep the keys for which being typed matters: those in `params` that are reset unless typed."""
        return frozenset(keys) & self.schema.get_keys_reset_by(_KEEPS_TYPED_VALUES) & set(params)
