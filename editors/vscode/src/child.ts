// Runs the binary, and puts how it ended into words. Does not import `vscode`, so that plain Node can test it.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { text } from "node:stream/consumers";

export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** Says how the process ended, and quotes its standard error. Never rejects. */
  ended: Promise<string>;
}

const MOST_QUOTED = 400;
const VERSION_TIMEOUT_MS = 20_000;
const HINTS = new Map([
  [126, "It may be built for another kind of machine."],
  [127, "The file exists, so a loader or library that it needs is probably missing."],
]);

export function run(path: string, args: string[], cwd?: string): Child {
  // On Linux, Node would run a binary for another machine as a shell script. The shell refuses it, and says why.
  const child =
    process.platform === "linux" ? spawn("/bin/sh", ["-c", 'exec "$0" "$@"', path, ...args], { cwd }) : spawn(path, args, { cwd });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => (stderr = (stderr + chunk).slice(-MOST_QUOTED - 1)));
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(`could not be run: ${error.message}.`));
    child.on("close", (code, signal) => {
      const how = code === null ? `was ended by ${signal}` : `exited with status ${code}`;
      const quote = (stderr.length > MOST_QUOTED ? "…" : "") + stderr.replace(/\s+/g, " ").trim();
      resolve(`${how}${quote && `: "${quote}"`}. ${HINTS.get(code ?? 0) ?? ""}`.trimEnd());
    });
  });
  return { process: child, ended };
}

/** The first line of `--version`. Rejects with the reason if the binary cannot give it. */
export async function versionOf(path: string): Promise<string> {
  const child = run(path, ["--version"]);
  try {
    const answer = Promise.all([text(child.process.stdout), child.ended]);
    const [output, ending] = await within(VERSION_TIMEOUT_MS, answer);
    if (child.process.exitCode !== 0) {
      throw new Error(ending);
    }
    return output.trim().replace(/\r?\n.*/s, "");
  } finally {
    child.process.kill("SIGKILL");
  }
}

export function within<T>(milliseconds: number, answer: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`did not answer in ${milliseconds / 1000} seconds.`)), milliseconds);
    void answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
