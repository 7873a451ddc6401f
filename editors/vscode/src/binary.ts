// Finds the candlint binary, or says why it cannot. Does not import `vscode`, so that plain Node can test it.

import { accessSync, chmodSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

export type Lookup = { path: string } | { problem: string };

export const PROGRAM = process.platform === "win32" ? "candlint.exe" : "candlint";

/** Relative paths never count: they would let the opened folder choose what runs. */
export function findBinary(setting: string, extension: string, searchPath: string, home: string): Lookup {
  if (setting !== "") {
    const path = /^~[/\\]/.test(setting) ? join(home, setting.slice(2)) : setting;
    if (!isAbsolute(path)) {
      return { problem: `the setting candlint.path must be an absolute path, but is "${setting}".` };
    }
    return isProgram(path) ? { path } : { problem: `the setting candlint.path names ${path}, which is not an executable file.` };
  }
  const bundled = join(extension, "bin", PROGRAM);
  if (existsSync(bundled)) {
    return makeExecutable(bundled);
  }
  // An editor started from the desktop often lacks the folders that cargo and pipx add to the shell's PATH.
  const folders = [...absoluteFolders(searchPath), join(home, ".cargo", "bin"), join(home, ".local", "bin")];
  const path = folders.map((folder) => join(folder, PROGRAM)).find(isProgram);
  if (path === undefined) {
    return {
      problem:
        "the candlint binary is not on the PATH. " +
        "Run `cargo install --locked --path .` in a clone of candlint, or set candlint.path.",
    };
  }
  return { path };
}

/** The absolute entries of a PATH. Windows allows quotes round one. */
export function absoluteFolders(searchPath: string): string[] {
  return searchPath
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter((folder) => isAbsolute(folder));
}

/** A package that was made on Windows has no executable bits. */
function makeExecutable(path: string): Lookup {
  try {
    if (!isProgram(path)) {
      chmodSync(path, 0o755);
    }
    return { path };
  } catch (error) {
    return { problem: `the extension's own binary cannot be made executable: ${String(error)}` };
  }
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
