import type { CanvasRenderer } from "./canvas_renderer.ts";
import { type Box, clamp, type Point } from "./geometry.ts";

/** A region that labels should avoid, more strongly the greater its `cost`. */
export interface Obstacle extends Box {
  cost: number;
}

export interface Label {
  text: string;
  /** Candidate positions, best first. */
  anchors: Point[];
  color: string;
  /** The distance from the anchor. 0 is for a contour's level, which is centred and is omitted if it does not fit. */
  gap: number;
}

/** Directions from an anchor to its label, best first. */
const DIRECTIONS: Point[] = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];
const LABEL_COST = 20;
/** Rows by which a label may move from its first anchor, if it would cover another label at every anchor. */
const ROW_OFFSETS = [1, -1, 2, -2, 3, -3, 4, -4];
const CENTRED: Point[] = [[0, 0]];

/** Places each mark's label where it overlaps least. */
export class LabelLayout {
  labels: Label[] = [];
  readonly obstacles: Obstacle[];
  private readonly box: Box;

  constructor(box: Box, obstacles: Obstacle[] = []) {
    this.box = box;
    this.obstacles = [...obstacles];
  }

  addObstacles(points: Point[], radius: number, cost = 1): void {
    for (const [x, y] of points) {
      this.obstacles.push({ left: x - radius, right: x + radius, top: y - radius, bottom: y + radius, cost });
    }
  }

  addLabel(text: string, anchors: Point[], color: string, gap = 7): void {
    if (text && anchors.length) this.labels.push({ text, anchors, color, gap });
  }

  /** Return the centre of a label, and reserve its area. Returns null for a centred label that does not fit. */
  placeLabel(anchors: Point[], halfWidth: number, halfHeight: number, gap: number): Point | null {
    let best = this.findBestArea(anchors, halfWidth, halfHeight, gap);
    if (!gap && best.cost > 0.5) return null;
    if (best.cost >= LABEL_COST) {
      const [x, y] = anchors[0];
      const rowAnchors = ROW_OFFSETS.map((rowOffset): Point => [x, y + rowOffset * (2 * halfHeight + 1)]);
      best = this.findBestArea([...anchors, ...rowAnchors], halfWidth, halfHeight, gap);
    }
    best.cost = gap ? LABEL_COST : 6;
    this.obstacles.push(best);
    return [(best.left + best.right) / 2, (best.top + best.bottom) / 2];
  }

  drawLabels({ context, theme }: CanvasRenderer, labels = this.labels): void {
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.strokeStyle = theme.colors.paper;
    context.lineWidth = 3.5 * theme.sizeScale;
    for (const { text, anchors, color, gap } of labels) {
      const fontSize = gap ? theme.labelFontSize : theme.tickFontSize;
      context.font = `${gap ? 600 : 400} ${fontSize}px ${theme.fontFamily}`;
      const halfWidth = context.measureText(text).width / 2 + 2;
      const centre = this.placeLabel(anchors, halfWidth, 0.58 * fontSize, gap * theme.sizeScale);
      if (!centre) continue;
      context.globalAlpha = 0.85;
      context.strokeText(text, centre[0], centre[1] + 1);
      context.globalAlpha = 1;
      context.fillStyle = theme.colors[color];
      context.fillText(text, centre[0], centre[1] + 1);
    }
  }

  private findBestArea(anchors: Point[], halfWidth: number, halfHeight: number, gap: number): Obstacle {
    const { box } = this;
    let best: Obstacle = { left: 0, right: 0, top: 0, bottom: 0, cost: Infinity };
    for (const anchor of anchors) {
      for (const [dx, dy] of gap ? DIRECTIONS : CENTRED) {
        const offset = gap * (dx && dy ? 0.6 : 1);
        const idealX = anchor[0] + dx * (halfWidth + offset);
        const idealY = anchor[1] + dy * (halfHeight + offset);
        const x = clamp(idealX, box.left + halfWidth, box.right - halfWidth);
        const y = clamp(idealY, box.top + halfHeight, box.bottom - halfHeight);
        const area = {
          left: x - halfWidth,
          right: x + halfWidth,
          top: y - halfHeight,
          bottom: y + halfHeight,
          cost: 0,
        };
        area.cost = this.getOverlapCost(area) + Math.hypot(x - idealX, y - idealY) / 40;
        if (area.cost < best.cost) best = area;
      }
      if (!best.cost) break;
    }
    return best;
  }

  private getOverlapCost({ left, right, top, bottom }: Box): number {
    let cost = 0;
    for (const other of this.obstacles) {
      if (other.left < right && other.right > left && other.top < bottom && other.bottom > top) cost += other.cost;
    }
    return cost;
  }
}
