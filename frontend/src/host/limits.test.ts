import assert from "node:assert/strict";
import { test } from "node:test";
import { HistoryRateLimiter, limitText, MAX_TEXT_LENGTH } from "./limits.ts";

test("a text within the limit is unchanged, and a longer one stays over the limit", () => {
  for (const character of ["a", "𝜃"]) {
    assert.ok(limitText(character.repeat(MAX_TEXT_LENGTH)) === character.repeat(MAX_TEXT_LENGTH));
    assert.ok(limitText(character.repeat(3 * MAX_TEXT_LENGTH)) === character.repeat(MAX_TEXT_LENGTH + 1));
  }
  assert.equal(limitText("a\ud800"), "a\ufffd");
});

test("changes at any rate stay within Safari's 100 history writes in 10 seconds, and never wait long", () => {
  for (const intervalMs of [1, 30, 100, 150, 200, 450]) {
    const limiter = new HistoryRateLimiter();
    const writeTimes: number[] = [];
    for (let now = 0; now < 60_000; now += intervalMs) {
      const delayMs = limiter.getDelay(now);
      assert.ok(delayMs < 500);
      if (intervalMs === 450) assert.equal(delayMs, 0);
      now += delayMs;
      for (const time of [now, now]) limiter.recordWrite(time);
      writeTimes.push(now, now);
      assert.ok(writeTimes.filter((time) => now - time <= 10_000).length <= 100);
    }
  }
});
