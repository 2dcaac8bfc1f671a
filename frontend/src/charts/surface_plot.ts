import { type Frame, getValue, interpolateValue } from "../expression/frame.ts";
import type { Player } from "../player.ts";
import type { Surface } from "../protocol.ts";
import { CanvasRenderer, type StrokeStyle } from "./canvas_renderer.ts";
import { clamp, type Point, type Segment } from "./geometry.ts";
import { LabelLayout } from "./labels.ts";
import { describeExit } from "./marks.ts";
import { Plot } from "./plot.ts";
import { Scale } from "./scale.ts";

/** A point in world coordinates, where x and y run from −1 to 1 and z from 0 to `HEIGHT`. */
type Vector = number[];

const HEIGHT = 1.5;
const PIXELS_PER_RADIAN = 120;
const MESH_STYLE: StrokeStyle = { color: "ring", width: 0.8, dash: "solid" };

/** A 3D surface that can be rotated. */
export class SurfacePlot extends Plot {
  surface: Surface;
  private scales: Scale[] = [];
  private yaw: number;
  private pitch = 0.55;

  constructor(player: Player, surface: Surface) {
    super(player);
    this.surface = surface;
    this.yaw = surface.yaw;
  }

  setSurface(surface: Surface): void {
    this.surface = surface;
    this.scales = surface.axes.map(
      ({ low, high }, i) => new Scale("linear", [Number(low), Number(high)], i < 2 ? [-1, 1] : [0, HEIGHT]),
    );
    this.invalidate();
  }

  rotateBy([dx, dy]: Point): void {
    this.yaw += dx / PIXELS_PER_RADIAN;
    this.pitch = clamp(this.pitch + dy / PIXELS_PER_RADIAN, 0.05, Math.PI / 2);
    this.invalidate();
    this.player.requestDraw();
  }

  protected drawLayers(frame: Frame): void {
    const theme = this.player.canvasTheme;
    const project = this.createProjector(26 * theme.sizeScale);
    if (this.isStale) {
      this.drawStaticLayer((context) => {
        const renderer = new CanvasRenderer(context, theme);
        this.drawAxes(renderer, project);
        this.drawMesh(renderer, project);
      });
    }
    this.drawPath(new CanvasRenderer(this.resetDynamicLayer(), theme), project, frame);
  }

  private toWorld(values: number[]): Vector {
    return values.map((value, i) => this.scales[i].toPixel(value));
  }

  /** Return the orthographic projection from world coordinates to pixels. */
  private createProjector(margin: number): (point: Vector) => Point {
    const [width, height] = this.size;
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    const scale = Math.min((width - 3.4 * margin) / 2.8, (height - margin) / (2.8 * sinPitch + HEIGHT * cosPitch));
    return ([x, y, z]) => [
      width / 2 + 0.4 * margin + scale * (x * cosYaw - y * sinYaw),
      (height - 0.6 * margin) / 2 - scale * ((x * sinYaw + y * cosYaw) * sinPitch + (z - HEIGHT / 2) * cosPitch),
    ];
  }

  private drawPath(renderer: CanvasRenderer, project: (point: Vector) => Point, frame: Frame): void {
    const { path, path_color: color } = this.surface;
    const points = frame.timeline.ticks.map((_, i) => this.toWorld(path.map((value) => getValue(value, frame, i))));
    const exitIndex = points.findIndex((point) => !isInBounds(point));
    const visible = exitIndex < 0 ? points : points.slice(0, exitIndex);
    const head = this.toWorld(path.map((value) => interpolateValue(value, frame)));
    const past = visible.slice(0, frame.position + 1);
    if (frame.position < visible.length && isInBounds(head)) past.push(head);
    const style = { color, width: 1.5, dash: "solid", shape: "circle" } as const;
    const projectShadow = ([x, y]: Vector) => project([x, y, 0]);
    if (frame.showsFuture) renderer.strokePolylines([visible.map(project)], style, 0.35);
    renderer.strokePolylines([past.map(projectShadow)], style, 0.5);
    renderer.strokePolylines([past.map(project)], { ...style, width: 3.5 });
    renderer.drawSymbols(past.slice(0, -1).slice(0, 12).map(project), style, 3.5);
    const endsOutOfBounds = exitIndex > 0 && !isInBounds(points[points.length - 1]);
    if (endsOutOfBounds && (frame.showsFuture || frame.position >= exitIndex)) {
      const inside = points[exitIndex - 1];
      const segment: Segment = [project(inside), project(findExitPoint(inside, points[exitIndex]))];
      this.drawExit(renderer, segment, describeExit(frame.timeline, exitIndex), frame.position >= exitIndex);
    }
    if (!isInBounds(head)) return;
    renderer.strokePolylines([[projectShadow(head), project(head)]], { ...style, dash: "dot" });
    renderer.drawSymbols([project(head)], style, 7);
  }

  private drawExit(renderer: CanvasRenderer, segment: Segment, label: string, isPast: boolean): void {
    const color = this.surface.path_color;
    renderer.strokePolylines([segment], { color, width: isPast ? 3.5 : 1.5, dash: "solid" }, isPast ? 1 : 0.35);
    renderer.drawArrowhead(...segment, color);
    const labels = new LabelLayout({ left: 0, top: 0, right: this.size[0], bottom: this.size[1] });
    labels.addLabel(label, [segment[1]], color, 10);
    labels.drawLabels(renderer);
  }

  private drawMesh(renderer: CanvasRenderer, project: (point: Vector) => Point): void {
    const mesh = this.surface.mesh.map((ring) => ring.map((point) => this.toWorld(point)));
    const rings = mesh.filter((_, i) => i % 2 === 0);
    renderer.strokePolylines(
      rings.map((ring) => ring.map(([x, y]) => project([x, y, 0]))),
      MESH_STYLE,
      0.45,
    );
    // Faces are translucent, and lower ones are more opaque, as on the contour plot.
    for (let i = 1; i < mesh.length; i++) {
      for (let j = 1; j < mesh[i].length; j++) {
        const face = [mesh[i - 1][j - 1], mesh[i - 1][j], mesh[i][j], mesh[i][j - 1]];
        renderer.fillPolygons([face.map(project)], "valley", 0.45 - 0.33 * Math.sqrt(mesh[i][j][2] / HEIGHT));
      }
    }
    renderer.strokePolylines(
      rings.map((ring) => ring.map(project)),
      MESH_STYLE,
    );
    const meridians = mesh[0].flatMap((_, j) => (j % 6 ? [] : [mesh.map((ring) => project(ring[j]))]));
    renderer.strokePolylines(meridians, MESH_STYLE, 0.5);
    const minimum = mesh.flat().reduce((lowest, point) => (point[2] < lowest[2] ? point : lowest));
    if (mesh[0].length > 2) renderer.drawSymbols([project(minimum)], { color: "best", shape: "star" }, 7);
  }

  /** Draw the floor with ticks along its two near edges, and the z axis at its leftmost corner. */
  private drawAxes(renderer: CanvasRenderer, project: (point: Vector) => Point): void {
    const { context, theme } = renderer;
    const floor = [
      [-1, -1, 0],
      [1, -1, 0],
      [1, 1, 0],
      [-1, 1, 0],
      [-1, -1, 0],
    ];
    const [cornerX, cornerY] = floor.reduce((a, b) => (project(a)[0] <= project(b)[0] ? a : b));
    const zAxis = [0, HEIGHT].map((z) => project([cornerX, cornerY, z]));
    renderer.strokePolylines([floor.map(project), zAxis], { color: "edge", width: 1, dash: "solid" });

    const nearY = Math.cos(this.yaw) > 0 ? -1 : 1;
    const nearX = Math.sin(this.yaw) > 0 ? -1 : 1;
    const projectOnAxis = (axis: number, position: number, offset: number) => {
      if (axis === 0) return project([position, nearY * (1 + offset), 0]);
      return project(axis === 1 ? [nearX * (1 + offset), position, 0] : [cornerX, cornerY, position]);
    };
    context.textBaseline = "middle";
    for (const [axis, scale] of this.scales.entries()) {
      const isVertical = axis === 2;
      if (isVertical && this.pitch > 1.2) continue;
      context.font = `${theme.tickFontSize}px ${theme.fontFamily}`;
      context.fillStyle = theme.colors.muted;
      context.textAlign = isVertical ? "right" : "center";
      for (const { value, label } of scale.getTicks(0.6)) {
        const [x, y] = projectOnAxis(axis, scale.toPixel(value), 0.16);
        context.fillText(label, x - (isVertical ? 5 * theme.sizeScale : 0), y);
      }
      context.font = `${theme.labelFontSize}px ${theme.fontFamily}`;
      context.fillStyle = theme.colors.ink;
      context.textAlign = "center";
      context.fillText(this.surface.axes[axis].label, ...projectOnAxis(axis, isVertical ? HEIGHT + 0.15 : 0, 0.5));
    }
  }
}

function isInBounds([x, y, z]: Vector): boolean {
  return z <= HEIGHT && Math.max(Math.abs(x), Math.abs(y)) <= 1.01;
}

/** Return where the segment from `inside` to `outside` crosses the bounds. */
function findExitPoint(inside: Vector, outside: Vector): Vector {
  const fractions = outside.map((end, axis) => {
    const bound = axis === 2 ? Math.min(end, HEIGHT) : clamp(end, -1, 1);
    return bound === end || Number.isNaN(end) ? 1 : (bound - inside[axis]) / (end - inside[axis]);
  });
  const fraction = Math.max(0, Math.min(...fractions));
  return inside.map((start, axis) => start + (fraction * (outside[axis] - start) || 0));
}
