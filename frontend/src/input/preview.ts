import type { Point } from "../charts/geometry.ts";
import { ExpressionGraph } from "../expression/graph.ts";
import type { Player } from "../player.ts";

/** Reports a pointer position in data coordinates. `isFinal` is true for the release. */
type GestureHandler = (point: Point, isFinal: boolean) => void;

/** Turns drags into settings, and previews them by evaluating the scene's expressions without the server. */
export class PreviewController {
  /** The settings on screen that the server has not confirmed. In an export or on Learn it never does. */
  values: Record<string, number> = {};
  isDragging = false;
  /** The action that the last drag sent, or will send on its release. */
  private dragAction = "set";
  private readonly player: Player;

  constructor(player: Player) {
    this.player = player;
  }

  get isActive(): boolean {
    return Object.keys(this.values).length > 0;
  }

  /** Whether a drag is in progress, or the server has not answered its release. */
  get isDragPending(): boolean {
    return this.isDragging || this.player.backend.isPending(this.dragAction);
  }

  /** Whether the player can evaluate `action`, which names a gesture or a setting. */
  canPreview(action: string): boolean {
    return this.canEvaluate(this.player.page.scene.gestures[action] ?? { [action]: null });
  }

  /**
   * Begin a drag or a click at `pressPoint`. A gesture sets either settings, or the variables `<action>.x` and
   * `<action>.y`, which go to the handler of `action` as a point.
   */
  beginGesture(action: string, pressPoint: Point): GestureHandler {
    const { page, backend } = this.player;
    const gesture = page.scene.gestures[action];
    if (!gesture) {
      return (point, isFinal) => this.applyDrag(action, {}, isFinal, () => backend.sendAction(action, point, isFinal));
    }
    // The gesture is relative to the scene at the press, so it gets a graph of its own.
    const graph = new ExpressionGraph(page.nodes);
    graph.setVariables({ ...this.values, press_x: pressPoint[0], press_y: pressPoint[1] });
    return (point, isFinal) => {
      graph.setVariables({ pointer_x: point[0], pointer_y: point[1] });
      const values = Object.fromEntries(
        Object.entries(gesture).map(([key, value]) => [key, graph.evaluateAt(value, 0)]),
      );
      const { [`${action}.x`]: x, [`${action}.y`]: y = point[1] } = values;
      if (x === undefined) this.dragSettings(values, isFinal);
      else this.applyDrag(action, values, isFinal, () => backend.sendAction(action, [x, y], isFinal));
    };
  }

  dragSettings(settings: Record<string, number>, isFinal: boolean): void {
    this.applyDrag("set", settings, isFinal, () => this.player.backend.setSettings(settings, isFinal));
  }

  previewSettings(settings: Record<string, number>): void {
    const wasActive = this.isActive;
    Object.assign(this.values, settings);
    this.applyValues();
    if (!wasActive) this.player.render();
  }

  /** Return to the settings that Python used. */
  discardValues(): void {
    const names = [...Object.keys(this.values), "previewing"];
    this.values = {};
    this.player.setVariables(Object.fromEntries(names.map((name) => [name, undefined])));
    this.player.update();
  }

  /** Override the variables of the player's graph with `values`. */
  applyValues(): void {
    if (this.isActive) this.player.setVariables({ ...this.values, previewing: 1 });
  }

  private canEvaluate(variables: object): boolean {
    const { page, graph } = this.player;
    const names = Object.keys(variables);
    return page.can_preview && names.length > 0 && names.every((name) => graph.hasVariable(name));
  }

  /** If the player can preview `values`, only the release goes to the server. */
  private applyDrag(action: string, values: Record<string, number>, isFinal: boolean, send: () => void): void {
    const { fields, panels, shareLink, throttle } = this.player;
    const canPreview = this.canEvaluate(values);
    this.isDragging = !isFinal;
    this.dragAction = action;
    throttle.recordPointerMove();
    fields.clearRejections(Object.keys(values));
    // A course screen keeps its own state in the player.
    if ((isFinal || !canPreview) && !this.player.page.scene.course) send();
    panels.lockHeight(this.isDragPending);
    shareLink.close();
    if (canPreview) this.previewSettings(values);
  }
}
