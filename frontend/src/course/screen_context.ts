import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { CourseScreen } from "../protocol.ts";
import type { ScreenRecord } from "./progress.ts";

export interface ScreenState {
  screen: CourseScreen;
  record: ScreenRecord;
  updateRecord(changes: Partial<ScreenRecord>): void;
  openScreen(id: string): void;
}

export const ScreenContext = createContext<ScreenState | null>(null);

export function useScreen(): ScreenState {
  return useContext(ScreenContext) as ScreenState;
}
