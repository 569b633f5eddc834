import { window } from "vscode";

/** `actions` has a function for each button. */
export function showError(message: string, actions: Record<string, () => unknown> = {}): void {
  void window
    .showErrorMessage(plainText(message), ...Object.keys(actions))
    .then((choice) => choice && actions[choice]?.());
}

/**
 * For notifications, lists and input boxes. They show the backticks that mark names as they are, and
 * would turn a name such as `[x](command:y)` into a link that runs a command.
 */
export function plainText(message: string): string {
  return message.replace(/`([^`]+)`/g, "“$1”").replaceAll("](", "] (");
}

/** Programs print the cause of a failure last. */
export function lastLine(error: Error): string {
  return error.message.trim().split("\n").at(-1)?.trim() ?? "";
}
