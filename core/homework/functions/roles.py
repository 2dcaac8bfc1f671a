"""What a parameter, an attribute or a variable can mean, given its name and default."""

import inspect
import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

type Role = (
    Literal["x", "y", "points", "predictions", "theta", "theta0", "theta1", "alpha", "steps", "m", "feature_count"]
    | Literal["index", "batches", "settings", "option", "degree"]
    | Literal["cost_function", "gradient_function", "hypothesis_function", "tolerance", "zero", "list", "default"]
)
"""An "index" selects one parameter, as j does in θⱼ. A "zero" switches an option off, such as regularisation.
An "option" is a string, such as the name of a method. A "default" argument is not passed."""

THETA_ROLES: tuple[Role, ...] = ("theta", "theta0", "theta1")
CONVENTIONAL_ORDER: tuple[Role, ...] = ("x", "y", "points", "theta", "theta0", "theta1", "alpha", "steps", "m", "zero")
FALLBACK_ROLES: tuple[Role, ...] = (*CONVENTIONAL_ORDER, "settings", "batches", "feature_count", "gradient_function")
_NON_SCALAR_ROLES = (
    "x",
    "y",
    "points",
    "theta",
    "predictions",
    "cost_function",
    "hypothesis_function",
    "list",
    "option",
)

_AFFIX = re.compile(
    r"train(ing)?|test|valid(ation)?|tensor|data|values?|vals?|arr(ay)?|list|mat(rix)?|vec(tor)?|in|init(ial)?|start(ing)?|curr?(ent)?|now|old"
    r"|new|true|actual|obs(erved)?|guess|final|the|my|of|batch|scaled|norm(ali[sz]ed)?|poly|aug(mented)?|hat"
)
_WHOLE_NAMES: dict[str, tuple[Role, ...]] = {
    r".*(print|verbose|log|every|interval|freq|patience|no_change|plot|show|display|debug|seed|random|record).*": (
        "default",
    ),
    r".*(cost|loss|error|objective).*_(func|function|fn|f)|(compute|calc\w*)_(cost|loss)|costfunc\w*": (
        "cost_function",
    ),
    r".*(grad|deriv).*|df": ("gradient_function", "points"),
    r"hypothesis.*|predict_f\w*|model": ("hypothesis_function", "predictions"),
    r"j|(\w+_)?(index|idx)|col(umn)?|which\w*": ("index",),
    r"cfg|conf(ig)?|settings|opt(ion)?s|args|h(yper_?)?param\w*": ("settings",),
    r"(\w+_)?(method|mode|solver|type|kind|algo(rithm)?|variant)": ("option",),
    r"(poly\w*_)?(deg(ree)?|order)": ("degree",),
    r"cost|loss|f": ("cost_function",),
    r".*(loader|batches|data_?iter\w*)": ("batches",),
    r".*(history|costs|losses).*": ("list",),
    r"(y_?)?(hat|pred\w*)|pred\w*|h": ("predictions", "hypothesis_function"),
    r".*(lamb|lmbd|lamda|reg(?!r)|penalty|momentum|decay|l1|l2).*|lam": ("zero", "alpha"),
    r"alpha|α": ("alpha", "zero"),
    r".*(learn|rate|step_?size|alpha|alfa).*|(\w+_)?l_?r(_\w+)?|eta\w?|l|gamma": ("alpha",),
    r".*(iter|itr|epoch|steps|loops|cycles|rounds|times|repeat).*|(max|num|n)_?(it|step)s?|its?": ("steps",),
    r"step": ("alpha", "steps"),
    r".*(tol|thresh|precision|epsilon|stop|converge|cut_?off|min_(delta|change)).*|eps?": ("tolerance", "alpha"),
    r"(n|num|no)_?(of_)?(features?|dims?|inputs)|(input_)?dim": ("feature_count",),
    r"batch_?size|(n|m|num|no)_?(of_)?(samples|examples|points|rows|train)|size|length": ("m",),
    r"data(_?set)?|(train|test|val)\w*_(data|set)|(data_?)?points|pts|samples|examples|pairs|(data_?)?frame": (
        "points",
        "x",
    ),
    r"(train|test|val)\w*_values?": ("y",),
}
_STEMS: dict[str, tuple[Role, ...]] = {
    r"xs?[b1]?|xbias|xones|xpoints|x\w*intercept|x?features?|x?inputs?|inputvar|design|independent|predictors?": ("x",),
    r"ys?|ypoints|y?targets?|y?labels?|y?outputs?|outputvar|dependent|response": ("y",),
    r"thetas?|θ|params?|parameters|coef\w*": ("theta", "theta1"),
    r"betas?": ("theta", "zero", "theta1"),
    r"ws?|weights?": ("theta1", "theta"),
    r"slope": ("theta1",),
    r"c|bias|intercept|yintercept|const(ant)?": ("theta0",),
    r"t": ("y", "theta", "steps"),
    r"n": ("m", "steps", "feature_count"),
    r"k": ("theta1", "steps", "index"),
}
_INDEXED = re.compile(r"(?:theta|θ|th|t|w|weight|b|beta|a)([012])")


def list_roles(name: str, other_names: Collection[str], default: object = inspect.Parameter.empty) -> tuple[Role, ...]:
    """Return the roles that `name` can have among `other_names`, likeliest first. It is empty for an unknown name."""
    stem, stems = _get_stem(name), set(map(_get_stem, other_names))
    if (callable(default) and default is not inspect.Parameter.empty) or isinstance(default, bool | str):
        return ("default", "option") if isinstance(default, str) and "option" in _match_patterns(name) else ("default",)
    if match := _INDEXED.fullmatch(stem):
        indices = {other[1] for other in map(_INDEXED.fullmatch, stems) if other}
        if stem == "w0" and indices == {"0"} and stems & {"b0", "b"}:
            return ("theta1",)
        if indices == {"0"} and not (stems - {stem}) & {"w", "w0", "weights", "m"}:  # It can be the start of a vector.
            return ("theta", "theta0")
        is_intercept = match[1] == "0" or (match[1] == "1" and "2" in indices and "0" not in indices)
        return ("theta0",) if is_intercept else ("theta1",)
    if stem in ("a", "b"):
        if stems >= {"a", "b"}:
            return ("theta1", "theta0", "x") if stem == "a" else ("theta0", "theta1", "y")
        return ("alpha", "theta1", "x") if stem == "a" else ("theta0", "theta")
    if name == "J":
        return ("cost_function",)
    if stem == "m":
        is_slope = stems & {"b", "c"} and not stems & {"w", "weights", "theta"}
        return ("theta1", "m") if is_slope else ("m", "theta1") if stems & {"x", "y"} else ("m", "theta1", "x")
    roles = _match_patterns(name)
    return ("zero", "steps") if roles == ("default",) and default is inspect.Parameter.empty else roles


@lru_cache(maxsize=1024)
def _match_patterns(name: str) -> tuple[Role, ...]:
    tables = (_WHOLE_NAMES, "_".join(_split_name(name))), (_STEMS, _get_stem(name))
    matches = (roles for table, text in tables for pattern, roles in table.items() if re.fullmatch(pattern, text))
    return next(matches, ())


def list_options(named_roles: tuple[Role, ...], default: object) -> tuple[Role, ...]:
    """Return the roles to try for a parameter: the `named_roles` that fit its `default`, and what that suggests."""
    if default is inspect.Parameter.empty:
        return named_roles or CONVENTIONAL_ORDER
    if isinstance(default, int | float):
        named_roles = tuple(role for role in named_roles if role not in _NON_SCALAR_ROLES)
        if not named_roles:
            return ("alpha", "default") if 0 < default < 1 else ("steps", "default") if default >= 10 else ("default",)
    is_required = named_roles and default is not None and "zero" not in named_roles  # A factor is neutral at 1.
    return named_roles if is_required else (*named_roles, "default")


def _split_name(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])[0-9]*|[^\W_][^\WA-Z_]*", name)]


@lru_cache(maxsize=1024)
def _get_stem(name: str) -> str:
    stem = "".join(word for word in _split_name(name) if not _AFFIX.fullmatch(word))
    return re.sub(r"zero$", "0", re.sub(r"(?<!x)one$", "1", re.sub(r"(?<=.)(train|data|list)$", "", stem)))
