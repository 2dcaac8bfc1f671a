import type { TextField } from "../protocol.ts";

export interface Rejection {
  text: string;
  message: string;
  /** The field's value in the scene, which Escape restores. */
  acceptedValue: string;
  /** The values of all fields of the same item, such as a table row, by action. Empty if the field is in no item. */
  itemValues: Map<string, string>;
}

/** The action of a table cell or a slide's field ends in its item's number, which changes when the item moves. */
const ITEM_NUMBER = /(?<=-)\d+$/;

/** Return the text fields anywhere inside `part` of a scene. */
export function findTextFields(part: unknown): TextField[] {
  if (typeof part !== "object" || part === null) return [];
  if (!("kind" in part)) return Object.values(part).flatMap(findTextFields);
  if (part.kind === "text_field") return [part as TextField];
  // Plots have large arrays of coordinates, and widgets only among their controls.
  const isPlot = part.kind === "chart" || part.kind === "surface";
  return findTextFields(isPlot && "controls" in part ? part.controls : Object.values(part));
}

/** Rejected text by action. It stays until it is corrected or cleared, or the item that it belongs to is removed. */
export class RejectedFields {
  private fields = new Map<string, TextField>();
  private rejections = new Map<string, Rejection>();
  /** Submitted text that has no response yet, by action. */
  private readonly submissions = new Map<string, string>();

  getRejection(action: string): Rejection | undefined {
    return this.fields.has(action) ? this.rejections.get(action) : undefined;
  }

  /** Return the first field of the current scene that holds rejected text. */
  getFirstRejectedField(): TextField | undefined {
    return [...this.fields.values()].find((field) => this.rejections.has(field.action));
  }

  recordSubmission(action: string, text: string): void {
    this.submissions.set(action, text);
  }

  /** Return whether the field held rejected text. */
  clearRejection(action: string): boolean {
    return this.rejections.delete(action);
  }

  /** Remove and return the submissions that have been answered, as [action, text]. */
  takeAnsweredSubmissions(isPending: (action: string) => boolean): [string, string][] {
    const answered = [...this.submissions].filter(([action]) => !isPending(action));
    for (const [action] of answered) this.submissions.delete(action);
    return answered;
  }

  /** Return false if the scene has no field for `action`, which could show `message`. */
  rejectText(action: string, text: string, message: string): boolean {
    const field = this.fields.get(action);
    if (field) this.rejections.set(action, { text, message, ...readValues(field, this.fields) });
    return Boolean(field);
  }

  /** Switch to the fields of a new scene. The rejection of an absent field is kept for its return. */
  setFields(fieldList: TextField[]): void {
    const fields = new Map(fieldList.map((field) => [field.action, field]));
    const rejections = new Map<string, Rejection>();
    for (const [action, rejection] of this.rejections) {
      const { acceptedValue, itemValues } = rejection;
      const isUnchanged = fields.get(action)?.value === acceptedValue;
      const movedField = isUnchanged ? undefined : this.findMovedField(action, acceptedValue, fields);
      const field = movedField ?? fields.get(action);
      if (!field) rejections.set(action, rejection);
      else if (movedField || isUnchanged || !this.isItemRemoved(itemValues, fields)) {
        rejections.set(field.action, { ...rejection, ...readValues(field, fields) });
      }
    }
    this.fields = fields;
    this.rejections = rejections;
  }

  /** Whether another item has taken the number of the one that had `itemValues`. An edit changes only one value. */
  private isItemRemoved(itemValues: Map<string, string>, fields: Map<string, TextField>): boolean {
    const actions = [...itemValues.keys()];
    if (actions.filter((action) => fields.get(action)?.value !== itemValues.get(action)).length <= 1) return false;
    const getOldValue = (action: string, offset: number) => this.fields.get(offsetAction(action, offset))?.value;
    if (actions.some((action) => getOldValue(action, 1) !== undefined)) {
      return actions.every((action) => [undefined, fields.get(action)?.value].includes(getOldValue(action, 1)));
    }
    // The next item was not on screen. A removal leaves the previous item as it was, and a swap of columns does not.
    return actions.every((action) =>
      [undefined, fields.get(offsetAction(action, -1))?.value].includes(getOldValue(action, -1)),
    );
  }

  /** Return the field that holds `value` now, if the item of `action` has moved by one. */
  private findMovedField(action: string, value: string, fields: Map<string, TextField>): TextField | undefined {
    const movedAction = [-1, 1]
      .map((offset) => offsetAction(action, offset))
      .find((other) => {
        const isNeighbour = other !== action && (this.fields.has(other) || fields.has(action) || value !== "");
        return isNeighbour && fields.get(other)?.value === value && this.fields.get(other)?.value !== value;
      });
    return movedAction ? fields.get(movedAction) : undefined;
  }
}

function offsetAction(action: string, offset: number): string {
  return action.replace(ITEM_NUMBER, (number) => String(Number(number) + offset));
}

function readValues(field: TextField, fields: Map<string, TextField>): Pick<Rejection, "acceptedValue" | "itemValues"> {
  const [number] = field.action.match(ITEM_NUMBER) ?? [];
  const item = [...fields.values()].filter(({ action }) => number && action.endsWith(`-${number}`));
  return { acceptedValue: field.value, itemValues: new Map(item.map(({ action, value }) => [action, value])) };
}
