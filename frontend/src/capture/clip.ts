import { downloadBlob } from "../browser/dom.ts";
import { resetCanvas } from "../charts/canvas_renderer.ts";
import type { Playhead } from "../playback/playhead.ts";
import type { Player } from "../player.ts";
import { formatMessage } from "../text/format.ts";
import { GifWriter } from "./gif.ts";
import { paintStage } from "./screenshot.ts";

const WIDTH = 1280;
const MAX_FRAME_COUNT = 250;
const FIRST_FRAME_MS = 1000;
const FRAME_MS = 80;
const LAST_FRAME_MS = 3000;

let isRecording = false;

/** Save the whole run as an animated GIF, which any browser can encode and any slide program can show. */
export async function saveClip(player: Player): Promise<void> {
  if (isRecording) return;
  const { playhead, page } = player;
  const { tick } = playhead;
  isRecording = true;
  try {
    const clip = await recordClip(player);
    if (clip) downloadBlob(clip, "descent-lab.gif");
    player.announce(
      clip ? "The clip is saved. Insert it in a slide as a picture." : "The scene changed, so the clip was not saved.",
    );
  } finally {
    isRecording = false;
    if (player.page === page) playhead.seek(tick);
  }
}

/** Returns null if the scene changes before the clip is complete. */
async function recordClip(player: Player): Promise<Blob | null> {
  const { playhead, page } = player;
  const { lastFrameIndex } = playhead;
  const stageCanvas = document.createElement("canvas");
  const frameCanvas = document.createElement("canvas");
  frameCanvas.getContext("2d", { willReadFrequently: true });
  const pixelRatio = WIDTH / paintStage(player, stageCanvas, 1).width;
  const paintPosition = (position: number) => {
    playhead.position = position;
    playhead.isPlaying = false;
    player.draw();
    return paintStage(player, stageCanvas, pixelRatio);
  };
  // The text can take more lines at one step than at another, and all frames have one size.
  const samplePositions = [0, lastFrameIndex / 2, lastFrameIndex];
  const height = Math.max(...samplePositions.map((position) => paintPosition(position).height));
  const captureFrame = (position: number) => {
    const context = resetCanvas(frameCanvas, [WIDTH, height], 1);
    context.fillStyle = player.canvasTheme.colors.paper;
    context.fillRect(0, 0, WIDTH, height);
    context.drawImage(paintPosition(position), 0, 0);
    return context.getImageData(0, 0, WIDTH, height);
  };

  const writer = new GifWriter(samplePositions.map(captureFrame));
  const positions = getFramePositions(playhead);
  for (const [i, position] of positions.entries()) {
    writer.addFrame(
      captureFrame(position),
      position === lastFrameIndex ? LAST_FRAME_MS : i ? FRAME_MS : FIRST_FRAME_MS,
    );
    player.announce(
      formatMessage("Making the clip: {percent}%.", { percent: Math.floor((100 * i) / positions.length) }),
    );
    await new Promise((resolve) => setTimeout(resolve));
    if (player.page !== page || player.preview.isDragging) return null;
  }
  return writer.toBlob();
}

/** Return the playhead's position in each frame: at the playback rate, or faster to fit `MAX_FRAME_COUNT`. */
function getFramePositions(playhead: Playhead): number[] {
  const { lastFrameIndex } = playhead;
  const positions = [];
  for (let position = 0; position < lastFrameIndex;) {
    positions.push(position);
    position += (FRAME_MS / 1000) * playhead.getRate(position);
  }
  const stride = Math.ceil(positions.length / (MAX_FRAME_COUNT - 1));
  return [...positions.filter((_, i) => i % stride === 0), lastFrameIndex];
}
