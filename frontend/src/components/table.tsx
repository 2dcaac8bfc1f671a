import { h } from "preact";
import { useRef } from "preact/hooks";
import { setAttribute } from "../browser/dom.ts";
import type { Row, Table, Text, Widget } from "../protocol.ts";
import { formatText } from "../text/template.ts";
import { useFrame, usePlayer } from "./hooks.ts";
import { StepTable } from "./step_table.tsx";
import { TextElement } from "./text.tsx";
import { WidgetList } from "./widgets.tsx";

export function TableView({ widget }: { widget: Table }) {
  if (widget.style === "steps") return <StepTable widget={widget} />;
  const { header, rows, style, highlighted_columns: highlightedColumns } = widget;
  return (
    <div
      class={`table ${style}`}
      role="group"
      aria-label={widget.accessible_name}
      tabIndex={style === "listing" ? undefined : 0}
    >
      <table>
        <thead>{header.length > 0 && <tr>{renderCells("th", header, highlightedColumns)}</tr>}</thead>
        <tbody>
          {rows.map((row, i) => (
            <RowView key={i} row={row} highlightedColumns={highlightedColumns} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

function RowView({ row, highlightedColumns }: { row: Row; highlightedColumns: number[] }) {
  const player = usePlayer();
  const ref = useRef<HTMLTableRowElement>(null);
  useFrame((frame) => setAttribute(ref.current, "class", formatText(row.tone, frame) || null));
  return (
    <tr
      ref={ref}
      onPointerEnter={() => player.panels.highlightPoint(row.point)}
      onPointerLeave={() => player.panels.highlightPoint(null)}
      onClick={() => row.action && player.isAvailable(row.action) && player.dispatchAction(row.action, row.value)}
    >
      {renderCells("td", row.cells, highlightedColumns, row.first_cell_span)}
    </tr>
  );
}

function renderCells(tag: "td" | "th", cells: (Text | Widget)[], highlightedColumns: number[], firstCellSpan = 1) {
  return cells.map((cell, i) => {
    const tone = highlightedColumns.includes(i) ? "highlighted" : undefined;
    const colSpan = i === 0 && firstCellSpan > 1 ? firstCellSpan : undefined;
    if (typeof cell === "string" || Array.isArray(cell)) {
      return <TextElement key={i} tag={tag} text={cell} tone={tone} colSpan={colSpan} />;
    }
    return h(tag, { key: i, class: tone, colSpan }, <WidgetList widgets={[cell]} />);
  });
}
