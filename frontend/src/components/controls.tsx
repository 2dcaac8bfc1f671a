import { useLayoutEffect, useRef } from "preact/hooks";
import { isRepeatedClick } from "../browser/dom.ts";
import type { Player } from "../player.ts";
import type { Button, FileInput, Link, SegmentedControl, Select, Toggle } from "../protocol.ts";
import { usePlayer } from "./hooks.ts";

export function ButtonView({ widget }: { widget: Button }) {
  const player = usePlayer();
  const handleClick = (event: MouseEvent) => {
    const value = player.focus.findField(widget.value_field)?.value ?? widget.value;
    if (widget.is_repeatable || !isRepeatedClick(event)) player.dispatchAction(widget.action, value);
  };
  return (
    <button
      type="button"
      class={widget.is_primary ? "primary" : undefined}
      disabled={!widget.is_enabled}
      onClick={handleClick}
    >
      {widget.label}
    </button>
  );
}

export function LinkView({ widget: { label, page, view, is_current: isCurrent } }: { widget: Link }) {
  const { backend } = usePlayer();
  const handleClick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    backend.navigate(page, view);
  };
  return (
    <a href={backend.getHref(page, view)} aria-current={isCurrent ? "page" : undefined} onClick={handleClick}>
      {label}
    </a>
  );
}

export function SegmentedControlView({ widget }: { widget: SegmentedControl }) {
  const player = usePlayer();
  return (
    <div class="segmented-control" role="group" aria-label={widget.label}>
      {Object.entries(widget.options).map(([value, label]) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === widget.value}
          onClick={() => player.dispatchAction(widget.action, value)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

/** The server does not know the values of the player's own settings. */
function getSelectedValue({ colorScheme, playhead }: Player, { action, value }: Select): string {
  if (action === "theme") return colorScheme.preference;
  return action === "speed" ? String(playhead.speed) : value;
}

/** While its request is pending, the control keeps the user's choice. */
export function SelectView({ widget }: { widget: Select }) {
  const player = usePlayer();
  const ref = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    if (ref.current && !player.backend.isPending(widget.action)) ref.current.value = getSelectedValue(player, widget);
  });
  return (
    <label class="select">
      <span>{widget.is_label_hidden ? "" : widget.label}</span>
      <select
        ref={ref}
        aria-label={widget.label}
        onChange={(event) => player.dispatchAction(widget.action, event.currentTarget.value)}
      >
        {widget.options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

/** While its request is pending, the control keeps the user's choice. */
export function ToggleView({ widget }: { widget: Toggle }) {
  const player = usePlayer();
  const ref = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (ref.current && !player.backend.isPending(widget.action)) ref.current.checked = widget.value;
  });
  return (
    <label class="toggle">
      <input
        ref={ref}
        type="checkbox"
        onChange={(event) => player.dispatchAction(widget.action, widget.states[Number(event.currentTarget.checked)])}
      />
      <span>{widget.label}</span>
    </label>
  );
}

export function FileInputView({ widget }: { widget: FileInput }) {
  const { backend } = usePlayer();
  const uploadFirstFile = (files: FileList | null | undefined) => {
    if (files?.[0]) backend.uploadFile(widget.action, files[0]);
  };
  const handleDrop = (event: DragEvent) => {
    event.preventDefault();
    uploadFirstFile(event.dataTransfer?.files);
  };
  return (
    <label class="upload" onDragOver={(event) => event.preventDefault()} onDrop={handleDrop}>
      <input
        type="file"
        class="visually-hidden"
        onChange={({ currentTarget: input }) => {
          uploadFirstFile(input.files);
          input.value = "";
        }}
      />
      <span>{widget.label}</span>
    </label>
  );
}
