"""The checks that go beyond one answer: the tiny test, a log of the first steps, and `check_function`."""

from core.homework import TINY_TEST, Diagnosis
from core.text.formatting import format_message
from ui.lessons.homework.answers import CheckResult, StoredOutput, check_test_output
from ui.lessons.homework.diagnosis_widgets import (
    build_headed_verdict,
    build_language_control,
    build_slip_widgets,
    build_status,
)
from ui.lessons.homework.settings import HomeworkContext
from ui.scene.scene import Card
from ui.scene.widgets import Button, Code, Disclosure, Group, Heading, Paragraph, TextField, Widget

_PRINT_FIRST_STEPS = {
    "numpy": '# At the end of your loop:\nif step < 3:\n    print("step", step, "theta =", theta0, theta1, "J =", J)',
    "octave": "% At the end of your loop:\nif step <= 3\n"
    "    fprintf('step %d theta = %.12g %.12g J = %.12g\\n', step, theta0, theta1, J);\nend",
}
_CHECK_FUNCTION = """# Under your own function:

from descent_lab import check_function

print(check_function(gradientDescent))"""


def build_next_step_card(context: HomeworkContext, diagnosis: Diagnosis | None) -> Card:
    """Return the likely mistake, or else the check that is most likely to find it."""
    test_result, verdict = check_test_output(context), diagnosis.verdict if diagnosis else "undetermined"
    test = _build_tiny_test(context, test_result)
    collapsed_test = Disclosure(format_message("The tiny test"), test)
    if diagnosis and diagnosis.slips:
        title, widgets = "The likely mistake", build_slip_widgets(context, diagnosis.slips)
        if test_result or (verdict != "right" and len(diagnosis.slips) > 1):
            widgets.append(collapsed_test)
    elif verdict == "right":
        advice = (
            "To check your loop on other data too, run the tiny test. On it, each mistake prints different numbers."
        )
        title, widgets = "Nothing to correct", [Paragraph(format_message(advice)), collapsed_test]
    elif verdict == "undetermined" and not test_result:
        title, widgets = "If your program gives NaN", [*_build_first_steps_advice(context), collapsed_test]
    else:
        title, widgets = "Next, the tiny test", test
        if verdict == "overflow":
            widgets.append(Disclosure(format_message("Or print your first steps"), _build_first_steps_advice(context)))
    return Card(widgets, title=format_message(title), controls=[build_language_control(context)])


def build_function_check() -> list[Widget]:
    introduction = (
        "With Descent Lab installed, check_function runs your Python function on small problems, on your own machine. "
        "It says which value first goes wrong and at which step, also for a mistake that this page does not know."
    )
    forms = (
        "In place of gradientDescent, you can pass a cost function, a gradient function, or a class with a fit method."
    )
    return [
        Heading(format_message("Check the function itself")),
        Paragraph(format_message(introduction)),
        Code(_CHECK_FUNCTION, is_copyable=True),
        Paragraph(format_message(forms)),
    ]


def _build_first_steps_advice(context: HomeworkContext) -> list[Widget]:
    introduction = (
        "NaN means “not a number”. It usually appears when θ₀ and θ₁ grow until they overflow. The first steps show "
        "the mistake before that happens. Add these lines to your program, with your own variable names."
    )
    return [
        Paragraph(format_message(introduction)),
        Code(format_message(_PRINT_FIRST_STEPS[context.settings.language]), is_copyable=True),
        Paragraph(format_message("Run your program again, paste the three lines that it prints, and press Check.")),
    ]


def _build_tiny_test(context: HomeworkContext, diagnosis: CheckResult) -> list[Widget]:
    """`diagnosis` is the result for the tiny test's output."""
    code = Code(TINY_TEST.octave if context.settings.language == "octave" else TINY_TEST.numpy, is_copyable=True)
    introduction = "Run your own loop on this synthetic data set."
    output_field = TextField(
        "paste-test", format_message("What the tiny test printed"), StoredOutput(context, "my_test").text, line_count=2
    )
    results = build_headed_verdict(diagnosis)
    if isinstance(diagnosis, Diagnosis):
        results += build_slip_widgets(context, diagnosis.slips)
        if diagnosis.verdict == "right":
            advice = (
                "Your loop is right on this test. So look at what differs in your exercise: α, the number of steps, "
                "and the data. Print x and y, and look for NaN, a header row, whole-number types or another shape."
            )
            results.append(Paragraph(format_message(advice)))
    return [
        Disclosure(format_message("Show the test again"), [code])
        if diagnosis
        else Group([Paragraph(format_message(introduction)), code], "stack"),
        output_field,
        Group(
            [
                Button("check-test", format_message("Check the test")),
                Disclosure(format_message("The test in words"), [Paragraph(TINY_TEST.words)]),
            ]
        ),
        build_status(results),
    ]
