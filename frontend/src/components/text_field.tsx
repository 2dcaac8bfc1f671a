import { h } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { TextField } from "../protocol.ts";
import { joinClasses, useFrame, usePlayer } from "./hooks.ts";

const MAX_AUTO_WIDTH = 14;

/** The input is uncontrolled, so that a response does not overwrite text that is being typed. */
export function TextFieldView({ widget }: { widget: TextField }) {
  const player = usePlayer();
  const { fields, preview, backend } = player;
  const ref = useRef<HTMLInputElement | HTMLTextAreaElement>(null);
  /** The text that the field last displayed or submitted. */
  const committedText = useRef("");
  const errorId = useId();
  const { action } = widget;
  const isMultiline = widget.line_count > 1;
  const rejection = fields.rejected.getRejection(action);

  const getAcceptedText = () => String(preview.values[action] ?? widget.value);
  const displayText = (text: string) => {
    committedText.current = text;
    if (ref.current && ref.current.value !== text) ref.current.value = text;
  };

  // A change of layout can replace the element while the user types in it.
  useLayoutEffect(() => {
    const input = ref.current;
    if (!input) return;
    const draft = fields.drafts.get(action);
    if (draft) {
      [input.value, committedText.current] = [draft.text, draft.committedText];
      if (draft.hasFocus) input.focus({ preventScroll: true });
    }
    return () => {
      const hasFocus = document.activeElement === input;
      fields.drafts.set(action, { text: input.value, committedText: committedText.current, hasFocus });
      queueMicrotask(() => fields.drafts.delete(action));
    };
  }, [action, fields]);

  useFrame(() => {
    const isEditing = ref.current?.value !== committedText.current;
    const isPending = [action, widget.submit_action].some((name) => name && backend.isPending(name));
    if (!isEditing && !isPending) displayText(rejection?.text ?? getAcceptedText());
  });

  /** @param isForced Submit even unchanged text, which another setting may have made valid. */
  const commitText = (isForced = false) => {
    if (!ref.current || (ref.current.value === committedText.current && !isForced)) return;
    committedText.current = ref.current.value;
    fields.submitText(widget, committedText.current);
  };

  // A click does not always take the focus from a field, as on iOS, and dropped text may never have had it.
  useLayoutEffect(() => {
    const commitOnClick = ({ target }: Event) => target !== ref.current && commitText();
    player.element.addEventListener("click", commitOnClick, true);
    return () => player.element.removeEventListener("click", commitOnClick, true);
  });

  const restoreText = () => {
    displayText(rejection ? getAcceptedText() : committedText.current);
    fields.clearRejections([action]);
  };

  const handleKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === "Escape") restoreText();
    if (event.key !== "Enter" || (isMultiline && !event.ctrlKey && !event.metaKey)) return;
    commitText(Boolean(rejection));
    if (widget.submit_action && !event.repeat) fields.submitForm(widget);
  };

  const attributes = {
    ref,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    placeholder: widget.placeholder || undefined,
    readOnly: !player.isAvailable(action),
    "data-action": action,
    "aria-invalid": rejection && true,
    "aria-describedby": rejection && errorId,
    onChange: () => commitText(),
    onBlur: () => commitText(),
    onKeyDown: handleKeyDown,
    onReset: () => displayText(""),
  };
  const width = Math.max(widget.character_width, Math.min(widget.value.length, MAX_AUTO_WIDTH)) + 1;
  return (
    <span class={joinClasses("field", { multiline: isMultiline, rejected: Boolean(rejection) })}>
      <span class="prefix">{widget.prefix}</span>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: `h` creates the control. */}
      <label>
        <span class={widget.is_label_hidden ? "visually-hidden" : undefined}>{widget.label}</span>
        {isMultiline
          ? h("textarea", { ...attributes, rows: widget.line_count })
          : h("input", { ...attributes, type: "text", enterKeyHint: "done", style: { width: `${width}ch` } })}
      </label>
      {rejection && (
        <span class="field-error">
          <span id={errorId} role="alert">
            {rejection.message}
          </span>{" "}
          <button
            type="button"
            class="inline"
            title="Restore the last accepted value (Escape)"
            onClick={() => {
              restoreText();
              ref.current?.focus();
            }}
          >
            Restore
          </button>
        </span>
      )}
    </span>
  );
}
