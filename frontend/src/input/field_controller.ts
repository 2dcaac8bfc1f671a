import type { ShowOptions } from "../backend.ts";
import type { Player } from "../player.ts";
import type { PagePayload, TextField } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { parseNumber } from "../text/parse_number.ts";
import { findTextFields, RejectedFields } from "./rejected_fields.ts";

/** Submits the text of fields, and matches errors to the fields that caused them. */
export class FieldController {
  readonly rejected = new RejectedFields();
  /** By action, the state of each field that the current render has unmounted. */
  readonly drafts = new Map<string, { text: string; committedText: string; hasFocus: boolean }>();
  private readonly player: Player;

  constructor(player: Player) {
    this.player = player;
  }

  /** The sentence that replaces a verdict while a field holds rejected text, or else "". */
  get withholdingMessage(): string {
    const field = this.rejected.getFirstRejectedField();
    return field ? formatMessage("Correct the field “{label}” to see the result.", { label: field.label }) : "";
  }

  submitText(field: TextField, text: string): void {
    const { player } = this;
    if (player.backend.hasServer) {
      this.rejected.recordSubmission(field.action, text);
      player.dispatchAction(field.action, text);
      return;
    }
    const [value, ...otherReadings] = parseNumber(text);
    if (value !== undefined && !otherReadings.length && (value > 0 || !field.requires_positive)) {
      player.preview.previewSettings({ [field.action]: value });
      this.clearRejections([field.action]);
    } else {
      const message = field.requires_positive ? "Type a number above 0, such as 0.01." : "Type a number, such as 0.5.";
      this.rejected.rejectText(field.action, text, message);
      player.render();
    }
  }

  /** Send the field's `submit_action`. A complete form may be cleared at once, so that the user can type ahead. */
  submitForm({ action, submit_action: submitAction, is_cleared_on_submit: isCleared }: TextField): void {
    const inputs = this.player.focus.findFormInputs(action);
    const emptyInput = isCleared && inputs.find((input) => !input.value.trim());
    if (emptyInput && !emptyInput.matches(":focus")) {
      emptyInput.focus();
      return;
    }
    this.player.dispatchAction(submitAction);
    if (!isCleared || emptyInput) return;
    for (const input of inputs) input.dispatchEvent(new Event("reset"));
    inputs[0]?.focus();
  }

  clearRejections(actions: string[]): void {
    if (actions.filter((action) => this.rejected.clearRejection(action)).length) this.player.render();
  }

  /** Update the rejections for a new page. Returns the error if no field shows it, or else "". */
  applyPage({ scene, chrome }: PagePayload, { error = "", rejectedAction }: ShowOptions): string {
    const { rejected, player } = this;
    const answered = rejected.takeAnsweredSubmissions((action) => player.backend.isPending(action));
    for (const [action] of answered) rejected.clearRejection(action);
    const { panels, controls, extra_controls: extraControls, article } = scene;
    const fields = findTextFields([chrome.tools, chrome.notices, panels, controls, extraControls, article]);
    rejected.setFields(fields);
    const submission = answered.find(([action]) => action === rejectedAction);
    if (error && submission) rejected.rejectText(...submission, error);
    return fields.some(({ action }) => rejected.getRejection(action)?.message === error) ? "" : error;
  }

  /** The same for an error that comes with no page. */
  applyError(error: string): string {
    const { rejected, player } = this;
    const answered = error ? rejected.takeAnsweredSubmissions((action) => player.backend.isPending(action)) : [];
    return answered.filter((submission) => rejected.rejectText(...submission, error)).length ? "" : error;
  }
}
