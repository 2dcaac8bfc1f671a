/*! This bundle includes gifenc.
The MIT License (MIT)
Copyright (c) 2017 Matt DesLauriers
Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:
The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.
THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND,
EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF
MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT.
IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM,
DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR
OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE
OR OTHER DEALINGS IN THE SOFTWARE.
*/
import { GIFEncoder, nearestColorIndex, quantize } from "gifenc";

const TRANSPARENT_INDEX = 255;
const DISPOSAL_KEEP = 1;
const EXACT_COLOR_COUNT = 80;

function unpackRgb(pixel: number): number[] {
  return [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
}

/** Encodes a looping GIF in which each frame stores only the pixels that differ from the previous one. */
export class GifWriter {
  private readonly encoder = GIFEncoder();
  private readonly palette: number[][];
  private readonly paletteIndices = new Map<number, number>();
  private previousPixels: Uint32Array | null = null;

  /** @param samples Images that together contain the colours of the whole clip. */
  constructor(samples: ImageData[]) {
    const counts = new Map<number, number>();
    for (const { data } of samples) {
      for (const pixel of new Uint32Array(data.buffer)) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
    }
    const colors = Uint32Array.from(
      [...counts].sort((a, b) => b[1] - a[1]),
      ([pixel]) => pixel,
    );
    // The most frequent colours stay exact, because the quantiser would merge the shades of the contour plot.
    const exactColors = Array.from(colors.subarray(0, EXACT_COLOR_COUNT), unpackRgb);
    this.palette = [...exactColors, ...quantize(new Uint8Array(colors.buffer), TRANSPARENT_INDEX - EXACT_COLOR_COUNT)];
  }

  addFrame({ data, width, height }: ImageData, delayMs: number): void {
    const { previousPixels, palette } = this;
    const pixels = new Uint32Array(data.buffer);
    const indices = new Uint8Array(pixels.length).fill(TRANSPARENT_INDEX);
    for (let i = 0; i < pixels.length; i++) {
      if (!previousPixels || pixels[i] !== previousPixels[i]) indices[i] = this.getPaletteIndex(pixels[i]);
    }
    this.encoder.writeFrame(indices, width, height, {
      palette: previousPixels
        ? undefined
        : Array.from({ length: TRANSPARENT_INDEX + 1 }, (_, i) => palette[i] ?? palette[0]),
      delay: delayMs,
      transparent: Boolean(previousPixels),
      transparentIndex: TRANSPARENT_INDEX,
      dispose: DISPOSAL_KEEP,
    });
    this.previousPixels = pixels;
  }

  toBlob(): Blob {
    this.encoder.finish();
    return new Blob([this.encoder.bytes()], { type: "image/gif" });
  }

  private getPaletteIndex(pixel: number): number {
    let index = this.paletteIndices.get(pixel);
    if (index === undefined) {
      index = nearestColorIndex(this.palette, unpackRgb(pixel));
      this.paletteIndices.set(pixel, index);
    }
    return index;
  }
}
