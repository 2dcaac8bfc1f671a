/** The part of gifenc that clips use. The package has no types of its own. */
declare module "gifenc" {
  type Palette = number[][];
  type Frame = { palette?: Palette; delay: number; transparent: boolean; transparentIndex: number; dispose: number };
  export function quantize(pixels: Uint8Array, colors: number): Palette;
  export function nearestColorIndex(palette: Palette, color: number[]): number;
  export function GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, frame: Frame): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
  };
}
