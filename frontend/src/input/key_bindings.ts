import { requestFullscreen, scrollByPage } from "../browser/dom.ts";
import type { KeyCommand } from "../playback/lecture_navigator.ts";
import type { Player } from "../player.ts";
import type { KeyBindings } from "./keyboard.ts";

export function getKeyBindings({ page: { scene, chrome }, playhead, lecture, backend, element }: Player): KeyBindings {
  const togglePlayback = () => playhead.togglePlayback();
  if (chrome.lecture_progress && !backend.live?.student.update) {
    const bindCommand = (command: KeyCommand) => () => {
      if (chrome.is_presenting) requestFullscreen();
      if (!backend.isPending("turn") && !backend.live?.lecturer.isBusy) command.run();
    };
    const forward = bindCommand(lecture.getForwardCommand());
    const backward = bindCommand(lecture.getBackwardCommand());
    return {
      " ": togglePlayback,
      PageDown: forward,
      ArrowRight: forward,
      ArrowDown: forward,
      PageUp: backward,
      ArrowLeft: backward,
      ArrowUp: backward,
    };
  }
  // Left to the browser, these two keys would change the value of a focused slider or select.
  const scrolling = { PageDown: () => scrollByPage(element, 1), PageUp: () => scrollByPage(element, -1) };
  if (!scene.timeline) return scrolling;
  const isSlide = chrome.is_presenting || !backend.hasServer;
  return {
    " ": togglePlayback,
    ArrowRight: () => playhead.stepBy(1),
    ArrowLeft: () => playhead.stepBy(-1),
    ...(isSlide ? { PageDown: togglePlayback, PageUp: () => playhead.seek(0) } : scrolling),
  };
}
