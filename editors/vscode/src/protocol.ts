/** The shapes of the server's commands, and of the messages between the preview and its page. */

export interface Target {
  target: string;
  title: string;
}

export interface Targets {
  available: Target[];
  chosen: { target: string; why: string }[];
  /** Not chosen, but anyone may install a published skill for them. An older server leaves this out. */
  alsoJudging?: { target: string; why: string }[];
  /** Where each target's new skill would go in the `folder` that was asked about, likeliest first. */
  forNewSkill?: (Target & { folder: string })[];
}

/** What the server picks for itself is left out. */
export interface Query {
  uri: string;
  target?: string;
  arguments?: string;
}

export interface Segment {
  text: string;
  kind: "text" | "argument" | "variable" | "shell" | "added";
  source: string | null;
}

export interface Hook {
  event: string;
  matcher: string | null;
  command: string | null;
  registered: boolean;
}

export interface Turn {
  skills: { name: string; via: string; fork: boolean; subagent?: string | null }[];
  /** The paths of the files that are sent along. An older server leaves this out. */
  attachments?: string[];
  user_message: string | null;
  mode: string | null;
  withheld_tools: string[];
  hooks: Hook[];
  dispatch: { tool: string; input: unknown } | null;
  notes: string[];
}

/** `status`, `installed`, `outcome`, `scope`, `name` and `command` are as in `skill-lsp show`. */
export interface TargetRow extends Target {
  chosen: boolean;
  alsoJudges: boolean;
  why: string | null;
  status: "active" | "shadowed" | "rejected" | "disabled";
  installed: boolean;
  outcome:
    | "loads"
    | "would-load"
    | "accepted"
    | "shadowed"
    | "disabled"
    | "refused"
    | "unknown"
    | "not-a-skill";
  /** The outcome in words: by itself, and with the target's title. */
  label: string;
  headline: string;
  /** A folder that the agent reads, if it does not read this one. */
  installIn: string | null;
  scope: string | null;
  reason: string | null;
  name: string | null;
  command: string | null;
  ignored: string[];
}

export interface Resolution {
  name: string;
  target: string;
  arguments: string;
  message: string | null;
  turn: Turn;
  segments: Segment[];
  catalogLine: string | null;
  targets: TargetRow[];
}

export type ToPage =
  | { kind: "refresh"; uri: string }
  | { kind: "resolved"; query: Query; resolution: Resolution }
  | { kind: "notice"; text: string; isRefusal?: boolean };

export type FromPage = { kind: "ready" } | { kind: "resolve"; query: Query };

/** What the page keeps while it is hidden, and across a reload of the window. */
export interface PageState {
  query: Query;
}
