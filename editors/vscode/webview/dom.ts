export type Child = Node | string;

/** Builds an element. A string child becomes a text node, so skill text is never parsed. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  children: Child[] = [],
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children) node.append(child);
  return node;
}

export function code(text: string): HTMLElement {
  return element("code", {}, [text]);
}

export function muted(children: Child[]): HTMLElement {
  return element("span", { className: "muted" }, children);
}

/** The server's messages mark names with backticks. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? code(part) : part));
}

/** A titled part of the page. It outlives its content, so it stays folded across edits. */
export class Section {
  private readonly aside = element("span", { className: "aside" });
  private readonly body = element("div");
  readonly node: HTMLDetailsElement;

  constructor(id: string, title: string, { open = true } = {}) {
    const summary = element("summary", {}, [element("h2", {}, [title]), this.aside]);
    this.node = element("details", { id, open }, [summary, this.body]);
  }

  /** A section with no content is hidden. */
  show(content: Child[], aside = ""): void {
    this.node.hidden = content.length === 0;
    this.body.replaceChildren(...content);
    this.aside.textContent = aside;
  }
}
