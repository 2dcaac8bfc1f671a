import type { Backend } from "./backend.ts";
import { observeNotebookScheme } from "./browser/notebook_theme.ts";
import { tryStorage } from "./browser/storage.ts";
import { ExportedCourse } from "./course/exported_course.ts";
import { createPlayer } from "./player.ts";
import type { PagePayload } from "./protocol.ts";

/** Play the pages of an exported file or a notebook cell, with no server. */
export function playExported(payloads: PagePayload[]): void {
  // A reload keeps `history.state`.
  let slideIndex: number = history.state?.slideIndex in payloads ? history.state.slideIndex : 0;
  let isPresenting = payloads[0].chrome.is_presenting;

  const showSlide = (restartsPlayback: boolean) => {
    const payload = payloads[slideIndex];
    document.title = `${payload.chrome.title} · Descent Lab`;
    player.showPage({ ...payload, chrome: { ...payload.chrome, is_presenting: isPresenting } }, { restartsPlayback });
  };

  const backend: Backend = {
    hasServer: false,
    sendAction(action, value) {
      if (action === "screen") course?.openScreen(String(value));
      if (action !== "present") return;
      isPresenting = value === "1";
      showSlide(false);
    },
    openSlide(current, offset) {
      slideIndex = current + offset - 1;
      tryStorage(() => history.replaceState({ slideIndex }, ""));
      showSlide(true);
    },
    setSettings() {},
    requestTick() {},
    navigate() {},
    uploadFile() {},
    isPending: () => false,
    getHref: () => "",
    getShareUrl: () => location.href,
  };

  const player = createPlayer(backend);
  const course = payloads[0].scene.course && new ExportedCourse(player, payloads[0]);
  document.body.appendChild(document.createElement("main")).append(player.element);
  observeNotebookScheme((scheme) => player.setColorScheme(scheme));
  if (course) course.showLinkedScreen();
  else showSlide(true);
}
