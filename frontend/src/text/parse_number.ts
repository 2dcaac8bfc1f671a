const NUMBER = /^([+-]?) ?([0-9.,' ]*?)(?:(?:e| ?[×x*·] ?10\^)([+-]?[0-9]{1,3}))?$/;

/**
 * Return each finite value that `text` can mean, as `parse_typed_number` in core/text/typed_number.py does.
 * "1,234" has two readings, and text that is not a number has none.
 */
function parseDecimal(text: string): number[] {
  const normalised = text
    .replace(/[−–]/g, "-")
    .replace(/’/g, "'")
    .replace(/\s/g, " ")
    .replace(/^[[\]() ]+|[[\]() ]+$/g, "");
  const match = NUMBER.exec(normalised.toLowerCase());
  if (!match) return [];
  const [, sign, body, exponent = "0"] = match;
  // One point is always a decimal point. One comma before three digits can be either.
  const forms = /^\d*\.\d+$/.test(body) ? [body] : [removeGrouping(body, ".", ",' "), removeGrouping(body, ",", ".' ")];
  return [...new Set(forms)].map((form) => Number(`${sign}${form}e${exponent}`)).filter(Number.isFinite);
}

/** Like `parseDecimal`, but `text` may also be a fraction of two numbers, such as "−13/3". */
export function parseNumber(text: string): number[] {
  const [numerators, denominators = [1], excess] = text.split(/[/÷]/).map(parseDecimal);
  if (excess) return [];
  return numerators.flatMap((top) => denominators.map((bottom) => top / bottom)).filter(Number.isFinite);
}

/** Return `body` without thousands separators, or "NaN" if it is invalid with this mark and these separators. */
function removeGrouping(body: string, decimalMark: string, separators: string): string {
  const [integerPart, fraction = "", excess] = body.split(decimalMark);
  const separator = new RegExp(`^[1-9]\\d{0,2}([${separators}])\\d{3}(\\1\\d{3})*$`).exec(integerPart)?.[1];
  const digits = separator ? integerPart.split(separator).join("") : integerPart;
  return excess === undefined && /^\d+$/.test(digits + fraction) ? `${digits}.${fraction}` : "NaN";
}
