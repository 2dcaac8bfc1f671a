import type { Player } from "../player.ts";
import type { Group, Widget } from "../protocol.ts";
import { ButtonView, FileInputView, LinkView, SegmentedControlView, SelectView, ToggleView } from "./controls.tsx";
import { InlineDisclosure, Menu } from "./disclosure.tsx";
import { usePlayer } from "./hooks.ts";
import { SliderView } from "./slider.tsx";
import { TableView } from "./table.tsx";
import { CodeView, EquationView, TextElement } from "./text.tsx";
import { TextFieldView } from "./text_field.tsx";

/** A control that cannot work here is omitted, except that a text field still shows its value. */
export function isWidgetShown(player: Player, widget: Widget): boolean {
  if (widget.kind === "link") return player.backend.hasServer;
  return widget.kind === "text_field" || !("action" in widget) || player.isAvailable(widget.action);
}

/** Widgets are keyed by kind and action, so a control keeps its element, and the focus, across responses. */
export function WidgetList({ widgets }: { widgets: Widget[] }) {
  const player = usePlayer();
  const keyCounts = new Map<string, number>();
  const elements = widgets
    .filter((widget) => isWidgetShown(player, widget))
    .map((widget) => {
      const key = `${widget.kind} ${"action" in widget ? widget.action : widget.kind === "disclosure" ? widget.label : ""}`;
      const count = keyCounts.get(key) ?? 0;
      keyCounts.set(key, count + 1);
      return renderWidget(widget, `${key} ${count}`);
    });
  return <>{elements}</>;
}

function renderWidget(widget: Widget, key: string) {
  switch (widget.kind) {
    case "paragraph":
      return <TextElement key={key} tag="p" text={widget.text} tone={widget.tone} />;
    case "heading":
      return <TextElement key={key} tag="h2" text={widget.text} />;
    case "equation":
      return <EquationView key={key} text={widget.text} />;
    case "code":
      return <CodeView key={key} widget={widget} />;
    case "table":
      return <TableView key={key} widget={widget} />;
    case "group":
      return <GroupView key={key} widget={widget} />;
    case "disclosure": {
      const Container = widget.is_menu ? Menu : InlineDisclosure;
      return (
        <Container key={key} label={widget.label}>
          <WidgetList widgets={widget.children} />
        </Container>
      );
    }
    case "link":
      return <LinkView key={key} widget={widget} />;
    case "text_field":
      return <TextFieldView key={key} widget={widget} />;
    case "slider":
      return <SliderView key={key} widget={widget} />;
    case "segmented_control":
      return <SegmentedControlView key={key} widget={widget} />;
    case "select":
      return <SelectView key={key} widget={widget} />;
    case "toggle":
      return <ToggleView key={key} widget={widget} />;
    case "button":
      return <ButtonView key={key} widget={widget} />;
    case "file_input":
      return <FileInputView key={key} widget={widget} />;
    default:
      return widget satisfies never;
  }
}

function GroupView({ widget }: { widget: Group }) {
  const isStatus = widget.style === "status";
  const isWithheld = usePlayer().fields.withholdingMessage && widget.rejected_field_text;
  return (
    <div class={isStatus ? "stack" : widget.style} role={isStatus ? "status" : undefined}>
      {isWithheld ? <p class="plain">{widget.rejected_field_text}</p> : <WidgetList widgets={widget.children} />}
    </div>
  );
}
