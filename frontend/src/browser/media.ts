export const PREFERS_DARK = matchMedia("(prefers-color-scheme: dark)");
export const PREFERS_REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
/** The same breakpoint as in styles/screens.css. */
export const IS_PHONE = matchMedia("(max-width: 700px)");
