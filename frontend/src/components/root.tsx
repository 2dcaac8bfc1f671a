/*! This bundle includes Preact.
The MIT License (MIT)
Copyright (c) 2015-present Jason Miller
Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:
The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.
THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.
*/
import { render } from "preact";
import { setAttribute } from "../browser/dom.ts";
import { IS_PHONE } from "../browser/media.ts";
import { CourseStage } from "../course/course_stage.tsx";
import type { Player } from "../player.ts";
import { joinClasses, PlayerContext, usePlayer } from "./hooks.ts";
import { PanelList } from "./panels.tsx";
import { Stage } from "./stage.tsx";
import { WidgetList } from "./widgets.tsx";
import { isPartWithheld } from "./withholding.ts";

/** Render the player's state into its element, synchronously. */
export function renderPlayer(player: Player): void {
  const { element } = player;
  const chrome = player.hasPage ? player.page.chrome : null;
  setAttribute(element, "data-theme", player.colorScheme.scheme);
  setAttribute(element, "data-view", chrome?.view_id ?? null);
  setAttribute(element, "data-present", chrome?.is_presenting ? "true" : null);
  setAttribute(element, "data-guided", chrome?.lecture_progress ? "true" : null);
  setAttribute(element, "data-saved", player.backend.hasServer ? null : "true");
  setAttribute(element, "data-framed", player.backend.hasServer && window.parent !== window ? "true" : null);
  render(
    <PlayerContext.Provider value={player}>
      {player.hasPage && <Page />}
      <Toasts />
    </PlayerContext.Provider>,
    element,
  );
}

function Page() {
  const player = usePlayer();
  const { page, panels } = player;
  if (page.scene.course) return <CourseStage key={page.scene.course.id} screen={page.scene.course} />;
  const layout = panels.getLayout();
  return (
    <>
      <Stage layout={layout} />
      {IS_PHONE.matches && (
        <div class="panels secondary-panels">
          <PanelList areas={layout.areas} isPlaced={false} />
        </div>
      )}
      <div class={joinClasses("article stack", { withheld: isPartWithheld(player, page.scene.panels.length) })}>
        <WidgetList widgets={page.scene.article} />
      </div>
    </>
  );
}

function Toasts() {
  const player = usePlayer();
  return (
    <div class="toasts">
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: The next response also clears the error. */}
      <p class="bad" role="alert" onClick={() => player.showError("")}>
        {player.errorMessage}
      </p>
      <p role="status">{player.statusMessage}</p>
    </div>
  );
}
