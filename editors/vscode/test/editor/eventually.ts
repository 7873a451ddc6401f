import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

const TIMEOUT_MS = 60_000;
const POLL_MS = 100;

/** Reads until the text matches, and fails with the last text if it never does. */
export async function eventually(read: () => string | Promise<string>, pattern: RegExp): Promise<RegExpExecArray> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const text = await read();
    const match = pattern.exec(text);
    if (match) {
      return match;
    }
    assert.ok(Date.now() < deadline, `${pattern} never matched:\n${text}`);
    await setTimeout(POLL_MS);
  }
}
