import type { Hook, Resolution } from "../src/protocol";
import { type Child, code, element, muted, prose } from "./dom";

/** Everything about the turn other than the prompt. A fact that does not apply is left out. */
export function turnView({ turn, message }: Resolution): Child[] {
  // With no call, the notes only repeat the verdict above them.
  if (message === null && turn.skills.length === 0) return [];
  const [invoked, ...others] = turn.skills;
  const active = others.filter(({ via }) => via !== "preload" && via !== "paths");
  const { dispatch, mode, user_message: userMessage } = turn;
  const facts: [string, Child[][]][] = [
    ["Runs in", invoked?.fork ? [forkView(invoked.subagent)] : []],
    ["Calls", dispatch ? [codeList([dispatch.tool, JSON.stringify(dispatch.input)])] : []],
    ["Mode", mode ? [[code(mode)]] : []],
    ["Withheld tools", turn.withheld_tools.length > 0 ? [codeList(turn.withheld_tools)] : []],
    ["Hooks", turn.hooks.map(hookView)],
    ["Attached", (turn.attachments ?? []).map((path) => [code(path)])],
    ["Preloaded", others.filter(({ via }) => via === "preload").map(({ name }) => [code(name)])],
    ["Now listed", others.filter(({ via }) => via === "paths").map(({ name }) => [code(name)])],
    ["Also active", active.map(({ name, via }) => [code(name), muted([` by ${via}`])])],
    ["User message", userMessage && userMessage !== message ? [[userMessage]] : []],
    ["Notes", turn.notes.map(prose)],
  ];
  const rows = facts
    .filter(([, lines]) => lines.length > 0)
    .flatMap(([label, lines]) => [
      element("dt", {}, [label]),
      ...lines.map((line) => element("dd", {}, line)),
    ]);
  return rows.length > 0 ? [element("dl", {}, rows)] : [];
}

function forkView(subagent?: string | null): Child[] {
  return [
    "A fork, apart from the conversation",
    ...(subagent ? [muted([" as "]), code(subagent)] : []),
  ];
}

function codeList(items: string[]): Child[] {
  return items.flatMap((item) => [code(item), " "]);
}

function hookView({ event, matcher, command, registered }: Hook): Child[] {
  return [
    event,
    ...(matcher ? [muted([" on "]), code(matcher)] : []),
    ...(command ? [muted([" runs "]), code(command)] : []),
    ...(registered ? [] : [muted([" (not registered)"])]),
  ];
}
