const DATE = /(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})/;
const TIME = /(?:[T ](\d{1,2}):(\d{2})(?::(\d{2})([.,]\d{1,9})?)?)?/;
const ZONE = / ?(?:Z|UTC|GMT|([+-]\d{2}):?(\d{2})?)?/;
const YEAR_FIRST = new RegExp(`^${DATE.source}${TIME.source}${ZONE.source}$`, "i");
const EPOCH = /^\d{9,13}(?:\.\d+)?$/;
// As seconds this would be past the year 5000.
const FIRST_IN_MILLISECONDS = 1e11;

/**
 * An ISO 8601 instant, from a year-first date or from Unix seconds or milliseconds; undefined for anything else.
 * A time with no zone is read as UTC, so that its day stays as written on every machine.
 */
export function readTimestamp(value: unknown): string | undefined {
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  if (EPOCH.test(text)) {
    const count = Number(text);
    return new Date(count < FIRST_IN_MILLISECONDS ? count * 1000 : count).toISOString();
  }
  const [, year, month, day, hour, minute, second, fraction = "", zoneHour, zoneMinute] = YEAR_FIRST.exec(text) ?? [];
  if (year === undefined) return undefined;
  const local = `${year}-${pad(month)}-${pad(day)}T${pad(hour)}:${pad(minute)}:${pad(second)}`;
  const instant = `${local}${fraction.replace(",", ".")}${zoneHour ? `${zoneHour}:${pad(zoneMinute)}` : "Z"}`;
  // Date rolls 30 February over into March.
  const exists = !Number.isNaN(Date.parse(instant)) && new Date(`${local}Z`).getUTCDate() === Number(day);
  return exists ? instant : undefined;
}

function pad(digits = "0"): string {
  return digits.padStart(2, "0");
}
