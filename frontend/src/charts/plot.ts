import { createRef } from "preact";
import type { Frame } from "../expression/frame.ts";
import type { Player } from "../player.ts";
import { type CanvasContext, resetCanvas } from "./canvas_renderer.ts";
import type { Point } from "./geometry.ts";

const MIN_SIZE_PIXELS = 60;

/** The state behind a panel of two canvases: a static layer, and a dynamic one that is drawn on every frame. */
export abstract class Plot {
  readonly containerRef = createRef<HTMLDivElement>();
  readonly staticCanvasRef = createRef<HTMLCanvasElement>();
  readonly dynamicCanvasRef = createRef<HTMLCanvasElement>();
  protected readonly player: Player;
  size: Point = [0, 0];
  /** Whether the container is scrolled out of the viewport. */
  isOffscreen = false;
  /** Whether the container must be measured and the static layer drawn again. */
  protected isStale = true;
  private readonly staticBuffer = new OffscreenCanvas(0, 0);

  constructor(player: Player) {
    this.player = player;
  }

  invalidate(): void {
    this.isStale = true;
  }

  draw(frame: Frame): void {
    const container = this.containerRef.current;
    if (!container || (this.isOffscreen && !this.isStale && this.player.isAnimating)) return;
    if (this.isStale) this.size = [container.clientWidth, container.clientHeight];
    if (Math.min(...this.size) < MIN_SIZE_PIXELS) return;
    this.drawLayers(frame);
    this.isStale = false;
  }

  protected resetDynamicLayer(): CanvasContext {
    return resetCanvas(this.dynamicCanvasRef.current as HTMLCanvasElement, this.size, this.player.dynamicPixelRatio);
  }

  /** The layer is shown as a bitmap. Without a GPU, Chromium copies every 2D canvas on every frame, changed or not. */
  protected drawStaticLayer<Result>(drawContent: (context: CanvasContext) => Result): Result {
    const result = drawContent(resetCanvas(this.staticBuffer, this.size));
    const canvas = this.staticCanvasRef.current as HTMLCanvasElement;
    const { width, height } = this.staticBuffer;
    Object.assign(canvas, { width, height });
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(this.staticBuffer.transferToImageBitmap());
    return result;
  }

  protected abstract drawLayers(frame: Frame): void;
}
