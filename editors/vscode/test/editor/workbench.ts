// What a user does and sees in the editor. Every selector is here.

import { basename } from "node:path";
import type { Locator, Page } from "playwright-core";

import { eventually } from "./eventually";

const PICK_TIMEOUT_MS = 5000;

export class Workbench {
  constructor(readonly page: Page) {}

  readonly status = () => this.text(this.statusItem);
  readonly problems = () => this.text(this.page.locator(".markers-panel .monaco-list-row"));
  readonly messages = () => this.text(this.page.locator(".notification-list-item-message"));
  readonly suggestions = () => this.text(this.page.locator(".suggest-widget.visible .monaco-list-row"));
  readonly hover = () => this.text(this.page.locator(".monaco-editor .monaco-hover:visible"));
  readonly output = () => this.text(this.page.locator(".output-view .view-line"));

  get statusItem(): Locator {
    return this.page.locator('[id="candlint.candlint.status"]');
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async open(path: string, line = 1, column = 1): Promise<void> {
    await this.pick(`${path}:${line}:${column}`, basename(path));
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${path}"]`).waitFor();
  }

  async quickFix(title: RegExp): Promise<void> {
    await this.page.keyboard.press("Control+.");
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    // The menu ignores the mouse until it has moved.
    await row.hover({ force: true });
    await row.click();
  }

  /** Opens the list of notifications, where none fades or waits out of sight. */
  async showMessages(): Promise<void> {
    await this.page.locator('[id="status.notifications"]').click();
    await this.page.locator(".notifications-center.visible").waitFor();
  }

  async clearMessages(): Promise<void> {
    await this.command("Notifications: Clear All Notifications");
    await eventually(this.messages, /^$/);
  }

  private async pick(query: string, label: string): Promise<void> {
    const widget = this.page.locator(".quick-input-widget");
    const input = widget.locator("input");
    const row = widget.locator(".monaco-list-row", { hasText: label }).first();
    // The picker closes if an earlier command moves the focus late.
    await eventually(async () => {
      if (!(await input.isVisible())) {
        await this.page.keyboard.press("F1");
      }
      try {
        await input.fill(query, { timeout: PICK_TIMEOUT_MS });
        await row.waitFor({ timeout: PICK_TIMEOUT_MS });
        await row.dispatchEvent("click", undefined, { timeout: PICK_TIMEOUT_MS });
        return "picked";
      } catch (error) {
        return String(error);
      }
    }, /^picked$/);
  }

  /** A line for each element. */
  private async text(elements: Locator): Promise<string> {
    const texts = await elements.allInnerTexts();
    return texts.map((text) => text.replace(/\s+/g, " ").trim()).join("\n");
  }
}
