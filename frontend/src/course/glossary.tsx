import { h } from "preact";
import type { GlossaryEntry } from "../protocol.ts";
import { ReviewButton } from "./review_button.tsx";
import { useScreen } from "./screen_context.ts";

/** Convert Unicode subscripts and superscripts, which are tiny in most fonts, to elements. */
function renderScripts(text: string) {
  return text
    .split(/([₀-₉]+|⁽.⁾)/)
    .map((part, i) => (i % 2 ? h(part[0] === "⁽" ? "sup" : "sub", null, part.normalize("NFKC")) : part));
}

/** Return each symbol and term of `glossary` in `text`, with its offsets. */
export function findEntries(text: string, glossary: GlossaryEntry[]) {
  const pattern = new RegExp(glossary.map((entry) => `(${entry.pattern})`).join("|") || "(?!)", "g");
  return Array.from(text.matchAll(pattern), (match) => ({
    entry: glossary[match.slice(1).findIndex(Boolean)],
    start: match.index,
    end: match.index + match[0].length,
  }));
}

/** Text in which each symbol and term of the glossary opens its definition. `isPlain` keeps the surrounding font. */
export function LinkedText({ text, isPlain = false }: { text: string; isPlain?: boolean }) {
  const { screen } = useScreen();
  const matches = findEntries(text, screen.glossary);
  const parts = matches.flatMap(({ entry, start, end }, i) => {
    const form = text.slice(start, end);
    return [
      text.slice(matches[i - 1]?.end, start),
      <span
        key={entry.id + start}
        class={isPlain || /[a-z]{2}/.test(form) ? undefined : "symbol"}
        data-entry={entry.id}
        data-new={entry.screen_id === screen.id || undefined}
      >
        {isPlain ? form : renderScripts(form)}
      </span>,
    ];
  });
  return <>{[...parts, text.slice(matches.at(-1)?.end)]}</>;
}

export function Prose({ text, tone }: { text: string; tone?: string }) {
  return (
    <p class={tone || undefined}>
      <LinkedText text={text.replace(/ ([=×]) /g, "\u00a0$1\u00a0")} />
    </p>
  );
}

/** Link the formulas' symbols to the glossary, and make buttons of those in prose. The first of each is a tab stop. */
export function activateEntries(root: Element, glossary: GlossaryEntry[], openId: string | undefined): void {
  for (const element of root.querySelectorAll("[data-symbol]")) {
    const symbol = element.getAttribute("data-symbol") ?? "";
    const entry = glossary.find(({ pattern }) => new RegExp(`^${pattern}$`).test(symbol));
    if (entry && !element.closest("[data-entry]")) element.setAttribute("data-entry", entry.id);
  }
  const seenForms = new Set<string>();
  // The title comes last, so that the underline is in the sentence that explains a term.
  const elements = [":not(h1) > [data-entry]", "h1 > [data-entry]"].flatMap((selector) => [
    ...root.querySelectorAll(selector),
  ]);
  for (const element of elements) {
    const isOpen = element.toggleAttribute("data-open", element.getAttribute("data-entry") === openId);
    if (!(element instanceof HTMLElement)) continue;
    const form = element.textContent.toLowerCase().replace(/s$/, "");
    element.setAttribute("role", "button");
    element.setAttribute("aria-expanded", String(isOpen));
    element.tabIndex = seenForms.has(form) ? -1 : 0;
    seenForms.add(form);
  }
}

export function Definition({ entry, onClose }: { entry: GlossaryEntry | undefined; onClose(): void }) {
  const { screen } = useScreen();
  return (
    <div class="definition" role="status">
      {entry && (
        <div>
          <p>{renderScripts(entry.definition)}</p>
          {entry.screen_id !== screen.id && <ReviewButton screenId={entry.screen_id} />}
          <button type="button" class="subtle close" aria-label="Close the definition" onClick={onClose}>
            ✕
          </button>
        </div>
      )}
    </div>
  );
}
