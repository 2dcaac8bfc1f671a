import { useState } from "preact/hooks";
import { listShownSteps } from "../accessibility/steps.ts";
import type { Table, Text } from "../protocol.ts";
import { formatCount } from "../text/format.ts";
import { formatText } from "../text/template.ts";
import { DisclosureButton } from "./disclosure.tsx";
import { useFrame, usePlayer } from "./hooks.ts";

/** A table whose one row is repeated for each step. It costs nothing while it is closed. */
export function StepTable({ widget }: { widget: Table }) {
  const player = usePlayer();
  const [isOpen, setOpen] = useState(false);
  const [rows, setRows] = useState<string[][]>([]);
  const header = widget.header as string[];

  useFrame((frame) => {
    if (!isOpen) return;
    const nextRows = listShownSteps(frame).map(({ frameIndex, number }) => [
      formatCount(number),
      ...widget.rows[0].cells.map((cell) => formatText(cell as Text, { graph: frame.graph, position: frameIndex })),
    ]);
    if (String(nextRows) !== String(rows)) setRows(nextRows);
  });
  const handleToggle = (isNowOpen: boolean) => {
    setOpen(isNowOpen);
    player.render(); // It schedules the frame that fills the rows.
  };

  return (
    <>
      <DisclosureButton label={widget.accessible_name} isOpen={isOpen} onToggle={handleToggle} />
      {isOpen && (
        <div class="table numbers steps" role="group" aria-label={widget.accessible_name} tabIndex={0}>
          <table>
            <thead>
              <tr>
                {header.map((name, i) => (
                  <th key={i} scope="col">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(([step, ...cells]) => (
                <tr key={step}>
                  <th scope="row">{step}</th>
                  {cells.map((cell, i) => (
                    <td key={i}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </>
  );
}
