import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "../charts/geometry.ts";

const VIEWPORT_MARGIN = 4;

interface DisclosureProps {
  label: string;
  children: ComponentChildren;
}

export function DisclosureButton({
  label,
  isOpen,
  onToggle,
}: {
  label: string;
  isOpen: boolean;
  onToggle(isOpen: boolean): void;
}) {
  return (
    <button type="button" class="disclosure-button" aria-expanded={isOpen} onClick={() => onToggle(!isOpen)}>
      {label}
    </button>
  );
}

export function InlineDisclosure({ label, children }: DisclosureProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <div class="disclosure">
      <DisclosureButton label={label} isOpen={isOpen} onToggle={setOpen} />
      <div class="stack" hidden={!isOpen}>
        {children}
      </div>
    </div>
  );
}

/** Closes on Escape, when Tab leaves it, and on any click except on one of its inputs. */
export function Menu({ label, children }: DisclosureProps) {
  const [isOpen, setOpen] = useState(false);
  const ref = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (!isOpen || !ref.current) return;
    const [button, menu] = ref.current.children as Iterable<HTMLElement>;
    const controller = new AbortController();
    const { signal } = controller;
    const closeMenu = () => {
      if (menu.contains(document.activeElement)) button.focus();
      setOpen(false);
    };
    const handleClick = (event: MouseEvent) => {
      const target = event.target as Element;
      if (target !== button && !(menu.contains(target) && target.closest("label"))) closeMenu();
    };
    addEventListener("click", handleClick, { signal });
    addEventListener("keydown", ({ key }) => key === "Escape" && closeMenu(), { signal });
    addEventListener(
      "keyup",
      ({ key, target }) => key === "Tab" && !ref.current?.contains(target as Node) && setOpen(false),
      { signal },
    );
    addEventListener("resize", () => fitMenuInViewport(menu, button), { signal });
    fitMenuInViewport(menu, button);
    return () => controller.abort();
  }, [isOpen]);

  return (
    <div ref={ref} class="menu-anchor">
      <DisclosureButton label={label} isOpen={isOpen} onToggle={setOpen} />
      <div class="menu" hidden={!isOpen}>
        {children}
      </div>
    </div>
  );
}

/** Shift `menu` sideways, and above `button` if it does not fit below. */
function fitMenuInViewport(menu: HTMLElement, button: HTMLElement): void {
  menu.style.translate = "";
  const { left, top, bottom, width, height } = menu.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = bottom <= clientHeight - VIEWPORT_MARGIN;
  const preferredTop = fitsBelow ? top : button.getBoundingClientRect().top - VIEWPORT_MARGIN - height;
  const dx = clamp(left, VIEWPORT_MARGIN, clientWidth - VIEWPORT_MARGIN - width) - left;
  const dy = clamp(preferredTop, VIEWPORT_MARGIN, clientHeight - VIEWPORT_MARGIN - height) - top;
  menu.style.translate = `${dx}px ${dy}px`;
}
