// Runs the binary, and puts how it ended into words. Does not import `vscode`, so that plain Node can test it.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { delimiter } from "node:path";
import { text } from "node:stream/consumers";

import { absoluteFolders } from "./binary";

export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** Says how the process ended, and quotes its standard error. Never rejects. */
  ended: Promise<string>;
}

const MOST_QUOTED = 400;
const LAST_OUTPUT_MS = 1000;
const VERSION_TIMEOUT_MS = 20_000;
const HINTS = new Map([
  [126, "It may be built for another kind of machine."],
  [127, "The file exists, so a loader or library that it needs is probably missing."],
  [0xc0000135, "A DLL that it needs is missing."],
]);

/** The server runs git in the opened folder, so a relative entry of the PATH would let that folder choose what runs. */
function environment(): NodeJS.ProcessEnv {
  const name = Object.keys(process.env).find((key) => key.toUpperCase() === "PATH") ?? "PATH";
  return { ...process.env, [name]: absoluteFolders(process.env.PATH ?? "").join(delimiter) };
}

export function run(path: string, args: string[], cwd?: string): Child {
  const options = { cwd, env: environment() };
  // On Linux, Node would run a binary for another machine as a shell script. The shell refuses it, and says why.
  const child =
    process.platform === "linux" ? spawn("/bin/sh", ["-c", 'exec "$0" "$@"', path, ...args], options) : spawn(path, args, options);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => (stderr = (stderr + chunk).slice(-MOST_QUOTED - 1)));
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(`could not be run: ${error.message}.`));
    const end = (code: number | null, signal: string | null) => {
      const how = code === null ? `was ended by ${signal}` : `exited with status ${code}`;
      const quote = (stderr.length > MOST_QUOTED ? "…" : "") + stderr.replace(/\s+/g, " ").trim();
      resolve(`${how}${quote && `: "${quote}"`}. ${HINTS.get(code ?? 0) ?? ""}`.trimEnd());
    };
    child.on("close", end);
    // A process that it started may keep its output open.
    child.on("exit", (code, signal) => setTimeout(end, LAST_OUTPUT_MS, code, signal).unref());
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
