"""Run every benchmark, or those named, and print Markdown tables."""

import os
import platform
import sys
from collections.abc import Callable

from benchmarks import checker, classroom, course, drags, evaluator, exports, live, maths, memory, phone, uploads, views

BENCHMARKS: dict[str, Callable[[], None]] = {
    "core": maths.report_core,
    "features": maths.report_features,
    "plotly": maths.report_plotly,
    "checker": checker.report_checker,
    "exports": exports.report_exports,
    "drags": drags.report_drags,
    "load": phone.report_first_load,
    "phone": phone.report_phone_drags,
    "evaluator": evaluator.report_evaluator,
    "course": course.report_course,
    "views": views.report_views,
    "upload-time": uploads.report_upload_time,
    "uploads": uploads.report_uploads,
    "memory": memory.report_memory_loads,
    "class": classroom.report_class_load,
    "largest": classroom.report_max_class_size,
    "live": live.report_live_class,
    "live-cloud": live.report_live_class_on_cloud,
    "departures": views.report_session_release,
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")
print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
