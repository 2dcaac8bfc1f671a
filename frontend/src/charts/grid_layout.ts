import type { Panel } from "../protocol.ts";

export interface GridLayout {
  /** By panel index, its grid area, or "" if the template omits it. */
  areas: string[];
  /** Whether any row has a plot, which takes the free height. */
  hasFlexibleRow: boolean;
  style: { gridTemplateAreas: string; gridTemplateColumns: string; gridTemplateRows: string };
}

/** Convert a template such as "aab cc" to a CSS grid. Each word is a row, and "a" is the first panel. */
export function computeGridLayout(template: string, kinds: Panel["kind"][]): GridLayout {
  const rows = template.split(" ");
  const letters = kinds.map((_, i) => String.fromCharCode("a".charCodeAt(0) + i));
  const rowSpans = letters.map((letter) => rows.filter((row) => row.includes(letter)).length);
  const heights = rows.map((row) => {
    const rowKinds = kinds.filter((_, i) => row.includes(letters[i]) && rowSpans[i] === 1);
    return rowKinds.length && rowKinds.every((kind) => kind === "card") ? "auto" : "1fr";
  });
  let columnCount = rows[0].length;
  while (rows.some((row) => columnCount % row.length)) columnCount += rows[0].length;
  const expandRow = (row: string) => [...row].map((letter) => `${letter} `.repeat(columnCount / row.length)).join("");
  return {
    areas: letters.map((letter, i) => (rowSpans[i] ? letter : "")),
    hasFlexibleRow: heights.includes("1fr"),
    style: {
      gridTemplateAreas: rows.map((row) => `"${expandRow(row)}"`).join(" "),
      gridTemplateColumns: `repeat(${columnCount}, minmax(0, 1fr))`,
      gridTemplateRows: heights.join(" "),
    },
  };
}
