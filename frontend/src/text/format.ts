/** Return the same text as `format_number` in core/text/formatting.py. */
export function formatNumber(value: number, digits = 5, keepsTrailingZeros = false): string {
  if (!Number.isFinite(value)) return "overflow";
  const magnitude = Math.abs(value);
  const [mantissa, exponentText] = magnitude.toExponential(digits - 1).split("e");
  const exponent = Number(exponentText);
  const trimZeros = (text: string) => (text.includes(".") && !keepsTrailingZeros ? text.replace(/\.?0*$/, "") : text);
  const sign = value < 0 ? "−" : "";
  if (exponent < -4 || exponent >= Math.max(7, digits)) return `${sign}${trimZeros(mantissa)}e${exponent}`;
  return sign + trimZeros(magnitude.toFixed(magnitude >= 10 ** digits ? 0 : Math.max(0, digits - 1 - exponent)));
}

/** Write an integer with thousands separators. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Fill the `{name}` slots of one of the player's own messages. */
export function formatMessage(template: string, slots: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = slots[name];
    return typeof value === "number" ? formatCount(value) : value;
  });
}
