// Keeps the status bar item in step with the server and the active file.

import { Disposable, languages, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";

import type { Server } from "./server";
import { type FileStatus, lookOf } from "./status";

const DEBOUNCE_MS = 250;

export function showStatus(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  item.name = "candlint";
  let timer: NodeJS.Timeout | undefined;
  let latest = 0;

  function draw(file: FileStatus | null): void {
    const { text, tooltip, command, background } = lookOf(server.health, file);
    item.text = text;
    item.tooltip = tooltip;
    item.command = command;
    item.backgroundColor = background && new ThemeColor(`statusBarItem.${background}Background`);
  }

  async function refresh(): Promise<void> {
    clearTimeout(timer);
    const request = ++latest;
    const document = window.activeTextEditor?.document;
    const canAsk = server.health.state === "running" && document?.uri.scheme === "file";
    const file = canAsk ? await server.fileStatus(document) : null;
    if (request === latest) {
      draw(file);
    }
  }

  function refreshSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(refresh, DEBOUNCE_MS);
  }

  /** A busy server must not leave the last file's kind on show. */
  function reset(): void {
    draw(null);
    void refresh();
  }

  reset();
  item.show();
  return Disposable.from(
    item,
    server.onDidChangeHealth(reset),
    window.onDidChangeActiveTextEditor(reset),
    window.onDidChangeWindowState(refreshSoon),
    workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && refreshSoon()),
    workspace.onDidSaveTextDocument(refreshSoon),
    languages.onDidChangeDiagnostics(refreshSoon),
    new Disposable(() => clearTimeout(timer)),
  );
}
