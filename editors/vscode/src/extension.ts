// Wires the server, its status bar item, the commands and the settings together.

import { commands, type ExtensionContext, window, workspace } from "vscode";

import { version } from "../package.json";
import { Server } from "./server";
import { showStatus } from "./statusBar";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("candlint", { log: true });
  log.info(`Extension version ${version}`);
  const server = (running = new Server(context.extensionPath, log));
  context.subscriptions.push(
    log,
    showStatus(server),
    commands.registerCommand("candlint.restart", () => server.restart()),
    commands.registerCommand("candlint.showLog", () => log.show(true)),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("candlint.path")) {
        void server.restart();
      } else if (change.affectsConfiguration("candlint.openFilesOnly")) {
        void server.sendSettings();
      }
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
