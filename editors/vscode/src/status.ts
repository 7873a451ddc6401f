// What the status bar item says. Does not import `vscode`, so that plain Node can test it.

export type Health = { state: "starting" | "running" } | { state: "failed" | "crashed"; problem: string };

/** The server's answer to `candlint/fileStatus`. */
export interface FileStatus {
  state: "checked" | "unclaimed" | "policy" | "notChecked";
  kinds: string[];
  detail: string;
  configuration: string | null;
}

export interface Look {
  text: string;
  /** Plain text. */
  tooltip: string;
  command: "candlint.showLog" | "candlint.restart";
  background?: "warning" | "error";
}

export function lookOf(health: Health, file: FileStatus | null): Look {
  if ("problem" in health) {
    return {
      text: health.state === "failed" ? "$(error) candlint: did not start" : "$(bug) candlint: crashed",
      tooltip: `No file is checked: ${health.problem}\nClick to restart.`,
      command: "candlint.restart",
      background: "error",
    };
  }
  if (health.state === "starting") {
    return withLog("$(loading~spin) candlint: starting", "The server is starting.");
  }
  const running = withLog("$(pulse) candlint: running", "The server is running.");
  if (file === null) {
    return running;
  }
  const detail = file.configuration === null ? file.detail : `${file.detail}\nConfiguration: ${file.configuration}`;
  switch (file.state) {
    case "checked":
      return withLog(`$(eye) candlint: ${summary(file.kinds)}`, file.kinds.length > 1 ? `${detail}\nKinds: ${file.kinds.join(", ")}` : detail);
    case "unclaimed":
      return withLog("$(eye-closed) candlint: not claimed", detail);
    case "policy":
      return withLog("$(law) candlint: policy", detail);
    case "notChecked":
      return { ...withLog("$(warning) candlint: not checked", detail), background: "warning" };
    default:
      // A newer server may know more states.
      return withLog(running.text, detail);
  }
}

function withLog(text: string, detail: string): Look {
  return { text, tooltip: `${detail}\nClick to open the log.`, command: "candlint.showLog" };
}

function summary([first = "checked", ...rest]: string[]): string {
  return rest.length === 0 ? first : `${first} +${rest.length}`;
}
